package window

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// The ways to look at a session that Skerry started.
const (
	asTimeline = "timeline"
	asTerminal = "terminal"
	asReplay   = "replay"
)

// hostedRow is what a session that Skerry started has in its header.
type hostedRow struct {
	content           *fyne.Container
	ways, endedWays   *widgets.Choices
	link, end, remove widgets.Button
}

func newHostedRow(f *frame, session *core.Session, look func(way string)) *hostedRow {
	p := f.palette
	ways := func(names ...string) *widgets.Choices {
		choices := make([]widgets.Choice, len(names))
		for i, name := range names {
			choices[i] = widgets.Choice{Value: name, Label: translations.T("way." + name)}
		}
		return widgets.NewChoices(p, choices, look)
	}
	r := &hostedRow{
		ways: ways(asTimeline, asTerminal, asReplay), endedWays: ways(asTimeline, asReplay),
		link: widgets.NewButton(p, translations.T("session.link"), widgets.Quiet, func() { f.followLink(session.Link) }),
		end:  widgets.NewButton(p, translations.T("session.end"), widgets.Quiet, func() { f.end(*session) }),
	}
	r.remove = widgets.NewButton(p, translations.T("worktree.remove"), widgets.Quiet, func() {
		f.env.Send(core.End{Session: session.ID}, f.report)
	})
	r.content = widgets.Row(4,
		r.ways.Container,
		r.endedWays.Container,
		widgets.Space(),
		r.link.Tile,
		r.end.Tile,
		r.remove.Tile,
	)
	return r
}

func (r *hostedRow) draw(s *core.Session, way string, worktree bool) {
	widgets.ShowIf(s.Hosting.Terminal != "" && (s.Live() || !s.Hosting.Structured) || worktree, r.content)
	widgets.ShowIf(s.Live(), r.ways.Container)
	widgets.ShowIf(!s.Live() && !s.Hosting.Structured, r.endedWays.Container)
	for _, ways := range []*widgets.Choices{r.ways, r.endedWays} {
		ways.Set(way)
		widgets.ShowIf(!s.Hosting.Structured, ways.Objects[len(ways.Objects)-1]) // only its server's log is recorded
	}
	widgets.ShowIf(s.Live() && s.Link != "", r.link.Tile)
	widgets.ShowIf(s.Live(), r.end.Tile)
	widgets.ShowIf(!s.Live() && worktree, r.remove.Tile)
	widgets.Arrange(r.content)
}

func (f *frame) end(session core.Session) {
	text := translations.T("session.endHelp")
	if session.Hosting.Worktree.Path != "" {
		text += " " + translations.T("worktree.endHelp")
	}
	end := widgets.NewButton(f.palette, translations.T("session.endNow"), widgets.Primary, func() {
		finish := f.dialogs.Finish(present.Problem)
		f.env.Send(core.End{Session: session.ID}, func(err error) {
			if errors.Is(err, core.ErrWorktreeKept) {
				kept := widgets.Paragraph(present.Problem(err), widget.MediumImportance)
				f.dialogs.Tell(translations.T("state.ended"), kept)
			} else {
				finish(err)
			}
		})
	})
	title := translations.T("session.endTitle", "Title", present.Title(&session))
	f.dialogs.Open(title, widgets.Paragraph(text, widget.MediumImportance), nil, end.Tile)
}

func (f *frame) resume(session string, done func()) {
	f.env.Send(core.Resume{Session: session}, func(err error) {
		done()
		if err != nil {
			f.dialogs.Fail(present.SafeText(err.Error()))
		}
	})
}

// drawLost offers to bring back the sessions that went down with their machine.
func (v *View) drawLost() {
	lost := v.snapshot.Lost
	p := v.palette
	if slices.Equal(lost, v.shownLost) {
		return
	}
	v.shownLost = lost
	if len(lost) == 0 {
		widgets.Fill(v.lost)
		v.Content.Refresh()
		return
	}
	titles := make([]string, len(lost))
	for i, session := range lost {
		titles[i] = session.Title
	}
	var back widgets.Button
	back = widgets.NewButton(p, translations.T("lost.resume"), widgets.Primary, func() {
		back.Enable(false)
		for _, session := range lost {
			v.resume(session.Session, func() { back.Enable(true) })
		}
	})
	text := present.SafeLine(translations.T("lost.text", "Count", len(lost), "Titles", strings.Join(titles, ", ")))
	widgets.Fill(v.lost, widgets.Panel(theme.Mix(p.Background, p.Amber, 0.14), 0, widgets.Pad(6, 16, widgets.Row(8,
		widgets.NewIcon(widgets.Diamond, p.Amber),
		widgets.Grow(widgets.NewText(text, widgets.Body, p.Text)),
		widgets.NewButton(p, translations.T("lost.forget"), widgets.Quiet, func() {
			v.env.Send(core.ForgetLost{}, v.report)
		}).Tile,
		back.Tile,
	))))
	v.Content.Refresh()
}

// ConfirmQuit warns that some sessions would end too.
func (v *View) ConfirmQuit(sessions int, quit func()) {
	warning := widgets.Paragraph(translations.T("app.quitWarning", "Count", sessions), widget.MediumImportance)
	confirm := widgets.NewButton(v.palette, translations.T("app.quitAnyway"), widgets.Primary, quit)
	v.dialogs.Open(translations.T("app.quit"), warning, nil, confirm.Tile)
}

// TerminalShown gives the session whose terminal is on screen, or "".
func (v *View) TerminalShown() string { return v.sessions.detail.terminal.Session() }

// ShownSession gives the one that is on screen, or "".
func (v *View) ShownSession() string {
	if v.tab != Sessions || v.sessions.detail.header.compact {
		return v.TerminalShown()
	}
	return v.sessions.selected
}

// followTerminal stays with a terminal that has gone on to another conversation, as after /clear.
func (s *sessionsPage) followTerminal() {
	was := s.snapshot.Session(s.selected)
	if was == nil || was.Live() || was.Hosting.Terminal == "" || s.detail.ways[was.ID] != asTerminal {
		return
	}
	for _, next := range s.snapshot.Sessions {
		if next.Live() && next.Hosting.Terminal == was.Hosting.Terminal {
			s.detail.ways[was.ID] = asTimeline
			s.detail.ways[next.ID] = asTerminal
			s.selected = next.ID
			s.detail.typing = s.canvas.Focused() == nil || s.canvas.Focused() == s.detail.terminal.View
		}
	}
}
