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

// Live is a session's terminal. It is connected only while it is on screen.
type Live struct {
	Content *fyne.Container
	*View

	env      widgets.Env
	notice   *fyne.Container
	why      *fyne.Container
	session  string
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
func (l *Live) Follow(session *core.Session) {
	if session.ID != l.session || session.Hosting.Terminal != l.terminal {
		l.session = session.ID
		l.terminal = session.Hosting.Terminal
		l.open()
	}
}

// Session gives the one that it shows, or "".
func (l *Live) Session() string { return l.session }

// Leave disconnects. The session runs on.
func (l *Live) Leave() {
	if l.session != "" {
		l.session = ""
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
	session := l.session
	size := l.Grid()
	go func() {
		stream, err := l.env.Client.Open(l.env.Ctx, session, size)
		l.env.Do(func() {
			switch current := attempt == l.attempt; {
			case current && err != nil:
				l.say(present.Problem(err))
			case current:
				l.Connect(stream, func() { l.say(translations.T("terminal.closed")) })
			case err == nil:
				_ = stream.Close()
			}
		})
	}()
}
