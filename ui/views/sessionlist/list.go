// Package sessionlist is the full window's list of sessions, in sections by what they need of the user.
package sessionlist

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// HoldTime is how long rows stay where they are after the pointer has moved over them, so that a click finds the row
// that it was aimed at.
const HoldTime = 1500 * time.Millisecond

// The kinds of row.
const (
	headingKind = "heading"
	sessionKind = "session"
)

// Grouping is how the user has arranged the list. It is stored.
type Grouping struct {
	ByProject bool `json:"by_project,omitempty"`
	// Folded has the groups that the user has folded or opened, by their keys.
	Folded map[string]bool `json:"folded,omitempty"`
}

// A Host is the window that the list is in.
type Host struct {
	widgets.Env
	Palette  *theme.Palette
	Canvas   fyne.Canvas
	Grouping *Grouping
	// Regrouped is called when the user has changed the grouping.
	Regrouped func()
	// Choose is to show a session. The user has either clicked on it, or moved to it with a key.
	Choose func(session string, clicked bool)
	// Commands gives what can be done with some rows. Carry sends actions, and reports a failure.
	Commands func(rows []triage.Row) []widgets.Command
	Carry    func(actions []core.Action)
	// Key gets the keys that the list has no use for. A key that is held down is repeated.
	Key func(name fyne.KeyName, repeated bool)
}

// A List shows each session once. Its methods run on the loop.
type List struct {
	Content *fyne.Container

	host     Host
	rows     *widgets.List
	keyboard *keyboard
	bars     *bars

	snapshot *core.Snapshot
	all      []triage.Row // in the order of urgency, before the filter
	filter   triage.Filter
	shown    string // the session that is on screen
	shownIn  triage.Section
	kept     triage.Row // that session's row when it last needed the user
	letGo    bool       // the user has cleared that row, so it keeps no place
	ticked   map[string]bool

	// What the rows draw. While they are held, these also have what has since left the list.
	byID   map[string]triage.Row
	groups map[string]triage.Group
	order  []string // of the sessions whose groups are open

	pointedAt time.Time
	release   widgets.Alarm

	undo    []core.Action // what takes back the latest filing
	undoEnd widgets.Alarm
}

// New makes an empty list.
func New(host Host) *List {
	l := &List{host: host, ticked: map[string]bool{}}
	l.rows = widgets.NewList(2, 8, l.build)
	l.keyboard = newKeyboard(l)
	l.bars = newBars(l)
	body := widgets.Stack(l.keyboard, l.bars.none)
	l.Content = widgets.Column(0, l.bars.filtering, widgets.Grow(body), l.bars.ticking, l.bars.undoing)
	return l
}

// Draw shows the rows of a snapshot, and marks the session that is on screen.
func (l *List) Draw(snapshot *core.Snapshot, rows []triage.Row, shown string) {
	turned := shown != l.shown
	l.snapshot = snapshot
	l.all = rows
	l.shown = shown
	if turned {
		l.kept = triage.Row{}
		l.letGo = false
	}
	l.draw()
	if turned && !l.held() {
		l.reveal(shown)
	}
}

// Rows gives the rows that the filter lets through, the most urgent first.
func (l *List) Rows() []triage.Row {
	return slices.DeleteFunc(slices.Clone(l.all), func(row triage.Row) bool { return !l.filter.Matches(row) })
}

// Targets gives the rows that a command is for: those that are ticked or, with none, the one on screen.
func (l *List) Targets() (rows []triage.Row) {
	for _, row := range l.all {
		id := row.Session.ID
		if l.ticked[id] || len(l.ticked) == 0 && id == l.shown {
			rows = append(rows, row)
		}
	}
	return rows
}

// Neighbour gives the session that is some rows below the one on screen, or above it. It stops at the list's ends.
func (l *List) Neighbour(distance int) string {
	if len(l.order) == 0 {
		return l.shown
	}
	at := slices.Index(l.order, l.shown) + distance
	return l.order[min(max(at, 0), len(l.order)-1)]
}

// Successor gives the session to show once these rows have been put away, or "" if the one on screen can stay.
func (l *List) Successor(leaving []triage.Row) string {
	leaves := func(id string) bool {
		return slices.ContainsFunc(leaving, func(row triage.Row) bool { return row.Session.ID == id })
	}
	at := slices.Index(l.order, l.shown)
	if at < 0 || !leaves(l.shown) {
		return ""
	}
	above := slices.Clone(l.order[:at])
	slices.Reverse(above)
	for _, id := range slices.Concat(l.order[at:], above) {
		if !leaves(id) {
			return id
		}
	}
	return ""
}

// Focus gives the list the keyboard.
func (l *List) Focus() { l.host.Canvas.Focus(l.keyboard) }

// Anchor gives the place for a menu about the session on screen.
func (l *List) Anchor() widgets.Area {
	if row := l.reveal(l.shown); row != nil {
		return widgets.AreaOf(row)
	}
	return widgets.Area{At: widgets.AreaOf(l.Content).At}
}

// Settle lets the rows move again and clears the ticks, after the user has acted on them.
func (l *List) Settle() {
	l.pointedAt = time.Time{}
	clear(l.ticked)
	l.draw()
}

// Leave stops the list's timers.
func (l *List) Leave() {
	l.release.Stop()
	l.forgetUndo()
}

func (l *List) reveal(session string) fyne.CanvasObject {
	at := slices.Index(l.order, session)
	if at == 0 || session == "" {
		l.rows.ScrollToTop() // which also shows the first heading
	}
	return l.rows.Reveal(widgets.RowKey{Kind: sessionKind, ID: session})
}

func (l *List) held() bool { return l.host.Now().Sub(l.pointedAt) < HoldTime }

// rearrange draws the list at once, because the user has asked for another arrangement.
func (l *List) rearrange() {
	l.pointedAt = time.Time{}
	l.draw()
}

func (l *List) draw() {
	if l.snapshot == nil {
		return
	}
	rows := l.listed()
	if l.held() {
		l.release.Set(l.host, HoldTime, l.draw)
		l.noteRows(rows)
		l.rows.Update()
	} else {
		l.byID = make(map[string]triage.Row, len(rows))
		l.noteRows(rows)
		l.rows.Set(l.arrange(rows))
		l.followShown()
	}
	l.bars.draw(len(rows) == 0)
	widgets.Arrange(l.Content)
}

// followShown keeps the row of the session on screen in sight when that goes to another section.
func (l *List) followShown() {
	if row, listed := l.byID[l.shown]; listed && row.Section != l.shownIn {
		l.shownIn = row.Section
		l.reveal(l.shown)
	}
}

func (l *List) noteRows(rows []triage.Row) {
	listed := make(map[string]bool, len(rows))
	for _, row := range rows {
		l.byID[row.Session.ID] = row
		listed[row.Session.ID] = true
	}
	for id := range l.ticked {
		if !listed[id] { // nothing is done to a session that is out of sight
			delete(l.ticked, id)
		}
	}
}

// listed gives the rows to show. The session on screen is always among them. Once it has been read, it keeps its
// place until the user moves on.
func (l *List) listed() []triage.Row {
	rows := make([]triage.Row, 0, len(l.all))
	for _, row := range l.all {
		if row.Session.ID == l.shown {
			rows = append(rows, l.keepPlace(row))
		} else if l.filter.Matches(row) {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, triage.Compare)
	return rows
}

func (l *List) keepPlace(row triage.Row) triage.Row {
	if row.NeedsUser() {
		l.kept = row
	}
	atRest := row.Section == triage.Idle || row.Section == triage.Pinned
	if atRest && !l.letGo && l.kept.Session != nil && l.kept.Session.State == row.Session.State {
		row.Section = l.kept.Section
	}
	return row
}

// arrange groups the rows, and gives the keys of the headings and of the rows that are not folded away.
func (l *List) arrange(rows []triage.Row) (keys []widgets.RowKey) {
	groups := triage.BySection(rows)
	if l.host.Grouping.ByProject {
		groups = triage.ByProject(rows)
	}
	l.groups = make(map[string]triage.Group, len(groups))
	l.order = l.order[:0]
	for _, group := range groups {
		l.groups[group.Key] = group
		keys = append(keys, widgets.RowKey{Kind: headingKind, ID: group.Key})
		folded := l.folded(group)
		for _, row := range group.Rows {
			if id := row.Session.ID; !folded || id == l.shown {
				keys = append(keys, widgets.RowKey{Kind: sessionKind, ID: id})
				l.order = append(l.order, id)
			}
		}
	}
	return keys
}

func (l *List) folded(group triage.Group) bool {
	if folded, chosen := l.host.Grouping.Folded[group.Key]; chosen {
		return folded
	}
	return group.Aside
}

func (l *List) fold(key string, folded bool) {
	if l.host.Grouping.Folded == nil {
		l.host.Grouping.Folded = map[string]bool{}
	}
	l.host.Grouping.Folded[key] = folded
	l.host.Regrouped()
	l.rearrange()
}

// foldShown folds or opens the group of the session on screen.
func (l *List) foldShown(folded bool) {
	for key, group := range l.groups {
		if slices.ContainsFunc(group.Rows, func(row triage.Row) bool { return row.Session.ID == l.shown }) {
			l.fold(key, folded)
			return
		}
	}
}

func (l *List) toggleTick(session string) {
	if l.ticked[session] {
		delete(l.ticked, session)
	} else {
		l.ticked[session] = true
	}
	l.draw()
}

// tickTo ticks the rows from the session on screen to another.
func (l *List) tickTo(session string) {
	from := max(slices.Index(l.order, l.shown), 0)
	to := max(slices.Index(l.order, session), 0)
	l.tick(l.order[min(from, to):min(max(from, to)+1, len(l.order))])
}

func (l *List) tick(sessions []string) {
	for _, id := range sessions {
		l.ticked[id] = true
	}
	l.draw()
}
