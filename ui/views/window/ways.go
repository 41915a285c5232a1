package window

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// The ways to look at a session.
const (
	asTimeline = triage.AsTimeline
	asChanges  = triage.AsChanges
	asBranch   = triage.AsBranch
	asTerminal = triage.AsTerminal
	asShell    = triage.AsShell
	asReplay   = triage.AsReplay
)

// allWays gives the order of the tabs. In a window the changes are last, since their tab comes and goes as the others
// are pressed.
func allWays() []string {
	if theme.Touch {
		return []string{asTimeline, asChanges, asBranch, asTerminal, asShell, asReplay}
	}
	return []string{asTimeline, asBranch, asTerminal, asShell, asReplay, asChanges}
}

// waysFor gives the ways in which a session can be shown now.
func (r *reader) waysFor(s *core.Session) []string {
	ways := triage.Ways(s, r.detail.not, theme.Touch)
	// A wide window has the changes in a pane of their own.
	return slices.DeleteFunc(ways, func(way string) bool { return way == asChanges && !r.narrow })
}

func (d *detail) hasShell(s *core.Session) bool { return triage.HasShell(s, d.not) }

// wayOf gives how a session is shown. Unless the user has chosen, one that only its terminal tells of opens there.
func (d *detail) wayOf(s *core.Session) string {
	way := d.ways[s.ID]
	hosted := s.Hosting.Terminal != ""
	switch {
	case way == asBranch && s.Branch != "":
	case way == "" && s.Setup != "":
		return triage.FirstWay(s)
	case way == asShell && d.hasShell(s):
	case way == asShell || way == asBranch:
		return asTimeline
	case way == "" && hosted && d.needsTerminal(s):
		d.ways[s.ID] = asTerminal
	case way == "" || !hosted || way == asTerminal && !s.Live():
		return asTimeline
	}
	return d.ways[s.ID]
}

// needsTerminal reports whether only a session's terminal can show what it does or asks.
func (d *detail) needsTerminal(s *core.Session) bool {
	if !s.Live() || s.Hosting.Structured {
		return false
	}
	return !s.HasReported && s.ID != d.resumed || triage.NeedsTerminal(d.snapshot, s)
}

// vacate takes something out of the middle that is about to be shown elsewhere.
func (d *detail) vacate(object fyne.CanvasObject) {
	if len(d.middle.Objects) > 0 && d.middle.Objects[0] == object {
		widgets.Fill(d.middle)
	}
}

// drawMiddle shows the timeline, or else something that needs all the room.
func (d *detail) drawMiddle(s *core.Session) {
	way := d.wayOf(s)
	views := map[string]fyne.CanvasObject{
		asTimeline: d.timeline.Content,
		asBranch:   d.branch.Content,
		asTerminal: d.terminal.Content,
		asShell:    d.terminal.Content,
		asReplay:   d.replay.Content,
	}
	middle := views[way]
	middle = cmp.Or(d.instead, middle)
	d.header.way = way
	d.header.compact = middle != d.timeline.Content
	widgets.ShowIf(!d.header.compact, d.talk)
	if len(d.middle.Objects) == 0 || d.middle.Objects[0] != middle {
		if d.canvas.Focused() == d.terminal.View || d.canvas.Focused() == d.composer.field {
			d.canvas.Unfocus()
		}
		widgets.Fill(d.middle, middle)
	}
	d.drawTalk()
	widgets.ShowIf(middle != d.terminal.Content && middle != d.replay.Content, d.ground)
	switch {
	case middle != d.terminal.Content:
		d.terminal.Leave()
	case way == asShell:
		d.terminal.FollowShell(s)
	default:
		d.terminal.Follow(s)
	}
	if middle == d.branch.Content {
		d.branch.Follow(*s)
	} else {
		d.branch.Leave()
	}
	if middle == d.replay.Content {
		d.replay.Follow(s)
	} else {
		d.replay.Leave()
	}
	switch typing := d.typing; {
	case typing && middle == d.terminal.Content:
		d.canvas.Focus(d.terminal.View)
	case typing && middle == d.replay.Content:
		d.canvas.Focus(d.replay.Slider)
	case typing && middle == d.timeline.Content:
		d.composer.focus()
	}
	d.typing = false
}

// TerminalShown gives the session whose terminal is on screen, or "".
func (v *View) TerminalShown() string { return v.sessions.detail.terminal.Session() }

// ShownSession gives the one that is on screen, or "".
func (v *View) ShownSession() string {
	if !v.showsConversation() {
		return v.TerminalShown()
	}
	return v.sessions.selected
}

func (v *View) showsConversation() bool {
	return v.tab == Sessions && !v.sessions.detail.header.compact && !v.sessions.covered
}

// followTerminal stays with a terminal that has gone on to another conversation, as after /clear.
func (r *reader) followTerminal() {
	was := r.snapshot.Session(r.selected)
	if was == nil || was.Live() || was.Hosting.Terminal == "" || r.detail.ways[was.ID] != asTerminal {
		return
	}
	for _, next := range r.snapshot.Sessions {
		if next.Live() && next.Hosting.Terminal == was.Hosting.Terminal {
			r.detail.ways[was.ID] = asTimeline
			r.detail.ways[next.ID] = asTerminal
			r.selected = next.ID
			r.detail.typing = r.canvas.Focused() == nil || r.canvas.Focused() == r.detail.terminal.View
		}
	}
}
