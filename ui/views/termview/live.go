package termview

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	margin     = 8
	buttonRoom = 150
)

// Live is a session's terminal, or the shell in its folder. It is connected only while it is on screen.
type Live struct {
	Content *fyne.Container
	*View

	env      widgets.Env
	notice   *fyne.Container
	why      *fyne.Container
	name     string // as for [core.Client.Open]
	terminal string
	attempt  int
}

// NewLive makes one of no session. What it cannot do goes to report.
func NewLive(env widgets.Env, report func(error)) *Live {
	p := theme.Island
	l := &Live{View: New(env), env: env, why: widgets.Stack()}
	l.OnRefused = report
	l.Margin = margin
	l.notice = widgets.Panel(p.Panel, 0, widgets.Pad(6, 16, widgets.Row(8,
		widgets.Grow(l.why),
		widgets.NewButton(p, translations.T("terminal.again"), widgets.Ordinary, l.open).Tile,
	)))
	l.notice.Hide()
	l.Content = widgets.Column(0, widgets.Grow(l.View), l.notice)
	if theme.Touch {
		l.Content.Add(l.keyRow())
	}
	return l
}

// Follow shows a session's terminal, if it does not already.
func (l *Live) Follow(session *core.Session) { l.show(session.ID, session.Hosting.Terminal) }

// FollowShell shows the shell in a session's folder, if it does not already.
func (l *Live) FollowShell(session *core.Session) { l.show(core.ShellOf(session.ID), "") }

func (l *Live) show(name, terminal string) {
	if name != l.name || terminal != l.terminal {
		l.name = name
		l.terminal = terminal
		l.open()
	}
}

// Session gives the one whose agent it shows, or "".
func (l *Live) Session() string {
	if _, isShell := core.SessionOfTerminal(l.name); isShell {
		return ""
	}
	return l.name
}

// Leave disconnects. The session runs on.
func (l *Live) Leave() {
	if l.name != "" {
		l.name = ""
		l.attempt++
		l.Disconnect()
	}
}

func (l *Live) say(why string) {
	widgets.Fill(l.why, widgets.Prose(why, widgets.Body, theme.Island.Dim, max(l.Content.Size().Width, 320)-buttonRoom))
	widgets.ShowIf(why != "", l.notice)
	l.Content.Refresh()
}

func (l *Live) open() {
	l.Disconnect()
	l.say("")
	l.attempt++
	attempt := l.attempt
	name := l.name
	closed := "terminal.closed"
	if l.Session() == "" {
		closed = "terminal.shellClosed"
	}
	size := l.Grid()
	go func() {
		stream, err := l.env.Client.Open(l.env.Ctx, name, size)
		l.env.Do(func() {
			switch current := attempt == l.attempt; {
			case current && err != nil:
				l.say(present.Problem(err))
			case current:
				l.Connect(stream, func() { l.say(translations.T(closed)) })
			case err == nil:
				_ = stream.Close()
			}
		})
	}()
}
