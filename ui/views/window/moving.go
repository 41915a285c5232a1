package window

import (
	"fyne.io/fyne/v2"

	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

// The methods in this file move the user among sessions, pages and panes.

// onSessions gives a function that turns to the sessions' page before it acts.
func (v *View) onSessions(act func()) func() {
	return func() {
		v.Open(Place{Tab: Sessions})
		act()
	}
}

func (v *View) goTo(tab Tab) {
	v.Open(Place{Tab: tab})
	if tab == Sessions {
		v.focusList()
	}
}

// pick shows a session, and leaves the keyboard in the list. If the user has asked for a session that has a draft,
// the keyboard goes back to that, even beside a card, which would take a typed Y for an answer. It also goes to the
// field of a session that has ended, since typing there is how that is resumed.
func (v *View) pick(session string, deliberate bool) {
	if row := v.snapshot.Session(session); deliberate && (row == nil || !row.Live()) {
		v.Open(Place{Tab: Sessions, Session: session, Typing: true})
		return
	}
	v.turnTo(Sessions)
	v.sessions.choose(Place{Session: session}, deliberate)
	v.draw()
	if composer := v.sessions.detail.composer; deliberate && composer.hasDraft() {
		composer.focus()
	} else {
		v.focusList()
	}
}

// step shows the session below or above, and leaves the keyboard where it is.
func (v *View) step(distance int) {
	v.sessions.choose(Place{Session: v.side.list.Neighbour(distance)}, false)
	v.draw()
}

// goToNext shows the next session that needs the user, with the keyboard in the list, where single keys answer.
func (v *View) goToNext() {
	shown := ""
	if v.tab == Sessions {
		shown = v.sessions.selected
	}
	row, found := triage.Next(v.side.list.Rows(), shown)
	v.turnTo(Sessions)
	v.side.search.field.SetText("")
	if found {
		v.sessions.choose(Place{Session: row.Session.ID}, true)
	}
	v.side.list.Settle()
	v.draw()
	if v.ShownRequest() != "" {
		v.ShowCard()
	}
	v.focusList()
}

// moveOn follows what the user has done with some rows. If that puts the session on screen away, its neighbour is
// shown.
func (v *View) moveOn(verb triage.Verb, rows []triage.Row) {
	next := ""
	if verb == triage.Dismiss || verb == triage.Snooze || verb == triage.Archive {
		next = v.side.list.Successor(rows)
	}
	v.side.list.OfferUndo(verb, rows)
	v.side.list.Settle()
	if next != "" {
		v.sessions.choose(Place{Session: next}, false)
		v.draw()
	}
}

// enterSession gives the keyboard to the session as it is shown: to its terminal, or to the field for a message.
func (v *View) enterSession() {
	v.turnTo(Sessions)
	v.sessions.uncover()
	v.sessions.deliberate = true
	v.sessions.look(v.sessions.detail.header.way)
}

func (v *View) toConversation() {
	v.sessions.uncover()
	v.sessions.look(asTimeline)
}

// toTimeline gives the keyboard to the conversation, or to a plan that has taken its place.
func (v *View) toTimeline() {
	v.toConversation()
	d := v.sessions.detail
	text := d.timeline.Text
	if d.card != nil && d.card.Plan() != nil && !d.planLowered {
		text = d.card.Plan()
	}
	widgets.Focus(text)
}

// focusList gives the list the keyboard. While the list is out of sight, nothing has it.
func (v *View) focusList() {
	if v.side.content.Visible() && v.side.open.Visible() && !v.side.search.active() {
		v.side.list.Focus()
	} else {
		v.canvas.Unfocus()
	}
}

func (v *View) searchFor(text string) {
	v.turnTo(Sessions)
	v.host.Layout.ListFolded = false
	v.host.Layout.Filled = ""
	v.rearranged()
	field := v.side.search.field
	if text != field.Text {
		field.SetText(text)
	}
	v.canvas.Focus(field)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (v *View) foldList() {
	layout := v.host.Layout
	folded := !v.side.content.Visible() || v.side.rail.Visible()
	layout.ListFolded = !folded
	layout.Filled = ""
	if folded && v.crowded(v.panes.Size()) {
		v.turnTo(Sessions)
	}
	v.rearranged()
	v.focusList()
}

// rearranged draws the window after the user has changed its layout, and has that stored.
func (v *View) rearranged() {
	v.draw()
	v.host.Rearranged()
}

// crowded reports whether the page needs the room of the list.
func (v *View) crowded(whole fyne.Size) bool {
	return v.tab != Sessions && whole.Width-v.host.Layout.ListWidth < leastPageWidth
}

func (v *View) listWidth(whole fyne.Size) float32 {
	layout := v.host.Layout
	folded := layout.ListFolded || v.crowded(whole)
	filled := v.tab == Sessions && layout.Filled != "" && v.sessions.selected != ""
	widgets.ShowIf(!filled, v.side.content)
	widgets.ShowIf(folded, v.side.rail)
	widgets.ShowIf(!folded, v.side.open)
	widgets.ShowIf(!folded && !filled, v.divider)
	if whole != v.sized {
		v.sized = whole
		v.host.Rearranged()
		v.env.Do(v.draw) // some parts depend on the window's height
	}
	if folded {
		return railWidth
	}
	return clamp(layout.ListWidth, leastListWidth, min(mostListWidth, whole.Width-leastNarrowerWidth))
}

func (v *View) dragListTo(x float32) {
	v.host.Layout.ListWidth = clamp(x, leastListWidth, mostListWidth)
	widgets.Arrange(v.panes)
}
