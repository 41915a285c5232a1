package window

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

// The kinds of row in the list of sessions.
const (
	sectionKind = "section"
	projectKind = "project"
	inboxKind   = "inbox"
	liveKind    = "live"
	pastKind    = "past"
	moreKind    = "more"
)

// sessionList is the inbox, the live sessions by project, and then History.
type sessionList struct {
	*frame
	rows *kit.List
	pick func(session, request string)
	more kit.Button

	// What the rows draw. They are built as they come into sight, by when the frame may have a newer snapshot.
	drawn    *core.Snapshot
	sessions map[string]*core.Session
	items    map[string]core.Item
	order    []string
	selected string
}

func newSessionList(f *frame, more kit.Button, pick func(session, request string)) *sessionList {
	l := &sessionList{frame: f, pick: pick, more: more}
	l.rows = kit.NewList(2, 8, l.build)
	return l
}

func groupHeading(p *theme.Palette, name string) fyne.CanvasObject {
	return kit.Pad(0, 8, kit.Column(0, kit.AtLeast(0, 10, kit.Row(0)), kit.Pad(2, 0, kit.NewText(name, kit.Caption, p.Dim))))
}

func (l *sessionList) draw(live []*core.Session, past *history, selected string) {
	l.drawn = l.snapshot
	l.selected = selected
	l.sessions = make(map[string]*core.Session, len(live)+len(past.sessions))
	l.order = nil
	var keys []kit.RowKey
	if !theme.Touch { // there it is a page of its own
		keys = l.inbox()
	}
	add := func(session *core.Session) {
		l.sessions[session.ID] = session
		l.order = append(l.order, session.ID)
		keys = append(keys, keyOf(session))
	}
	for _, project := range byProject(live) {
		keys = append(keys, kit.RowKey{Kind: projectKind, ID: words.Project(project[0])})
		for _, session := range project {
			add(session)
		}
	}
	if len(past.sessions) > 0 {
		keys = append(keys, kit.RowKey{Kind: sectionKind, ID: translations.T("history.title")})
	}
	newer := l.snapshot.SessionsByID()
	for i := range past.sessions {
		if session := &past.sessions[i]; l.sessions[session.ID] == nil {
			add(cmp.Or(newer[session.ID], session))
		}
	}
	if past.hasMore() {
		keys = append(keys, kit.RowKey{Kind: moreKind})
	}
	l.rows.Set(keys)
}

// byProject groups sessions in an order that does not depend on their states, so that rows stay put.
func byProject(sessions []*core.Session) [][]*core.Session {
	named := map[string][]*core.Session{}
	for _, session := range sessions {
		name := words.Project(session)
		named[name] = append(named[name], session)
	}
	var projects [][]*core.Session
	for _, name := range slices.Sorted(maps.Keys(named)) {
		slices.SortFunc(named[name], func(a, b *core.Session) int {
			return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.ID, b.ID))
		})
		projects = append(projects, named[name])
	}
	return projects
}

func keyOf(session *core.Session) kit.RowKey {
	if session.Live() {
		return kit.RowKey{Kind: liveKind, ID: session.ID}
	}
	return kit.RowKey{Kind: pastKind, ID: session.ID}
}

func (l *sessionList) build(key kit.RowKey) kit.ListRow {
	switch key.Kind {
	case sectionKind, projectKind:
		return kit.ListRow{Object: groupHeading(l.palette, key.ID)}
	case inboxKind:
		return l.buildInboxRow(key)
	case moreKind:
		l.more.OnFocused = func() { l.rows.Reveal(key) }
		return kit.ListRow{Object: l.more.Tile}
	}
	row := newSessionRow(l.palette, l.sessions[key.ID], func() { l.pick(key.ID, "") })
	l.takeKeys(row.tile, key.ID)
	return kit.ListRow{Object: row.tile, Update: func() {
		row.draw(l.palette, l.drawn, l.sessions[key.ID], l.env.Now())
		row.tile.Select(key.ID == l.selected)
	}}
}

// takeKeys lets the arrows go from a row to the next, and selects it.
func (l *sessionList) takeKeys(tile *kit.Tile, session string) {
	tile.OnFocused = func() { l.reveal(session) }
	tile.OnKey = func(key fyne.KeyName) bool {
		by := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -10, fyne.KeyPageDown: 10}[key]
		if by == 0 || len(l.order) == 0 {
			return false
		}
		next := l.order[min(max(slices.Index(l.order, session)+by, 0), len(l.order)-1)]
		l.pick(next, "")
		if row, ok := l.reveal(next).(fyne.Focusable); ok {
			l.canvas.Focus(row)
		}
		return true
	}
}

// reveal scrolls a session's row into view and gives it, or nil if it has none.
func (l *sessionList) reveal(id string) fyne.CanvasObject {
	session := l.sessions[id]
	if session == nil {
		return nil
	}
	return l.rows.Reveal(keyOf(session))
}

type sessionRow struct {
	tile                      *kit.Tile
	top, bottom               *fyne.Container
	mark, muted               *kit.Icon
	title, age, status, lines *kit.Text
}

func newSessionRow(p *theme.Palette, s *core.Session, selected func()) *sessionRow {
	r := &sessionRow{
		mark: kit.NewIcon(kit.Ring, p.Faint), muted: kit.NewIcon(kit.BellOff, p.Faint), title: kit.NewText("", kit.Body, p.Text), status: kit.NewText("", kit.Detail, p.Dim),
		age: kit.NewText("", kit.Detail, p.Dim).Whole(), lines: kit.NewText("", kit.Detail, p.Dim).Whole(),
	}
	r.top, r.bottom = kit.Row(6, kit.Grow(r.title), r.muted, r.age), kit.Row(4, r.mark, kit.Grow(r.status), r.lines)
	r.tile = kit.NewTile(p, kit.Pad(8, 8, kit.Row(8, kit.Chip(p, plain.Line(s.Chip)), kit.Grow(kit.Column(4, r.top, r.bottom)))), selected)
	return r
}

func (r *sessionRow) draw(p *theme.Palette, snapshot *core.Snapshot, s *core.Session, now time.Time) {
	age, status := words.Span(now.Sub(s.ChangedAt)), words.Join(words.Status(snapshot, s, now), s.Branch)
	if !s.Live() {
		age, status = words.When(s.HeardAt, now), words.Place(s)
	}
	r.tile.Name = words.Title(s)
	r.mark.Set(kit.ShapeOf(s.Outlook()), p.Of(s.Outlook()))
	r.title.Set(words.Title(s), p.Text)
	r.age.Set(age, p.Dim)
	r.status.Set(status, p.Wording(s.Outlook()))
	r.lines.Set(translations.T("session.lines", "Added", s.Added, "Removed", s.Removed), p.Dim)
	kit.ShowIf(s.Added+s.Removed > 0, r.lines)
	kit.ShowIf(s.Live(), r.mark)
	kit.ShowIf(s.Live() && s.Muted, r.muted)
	kit.Arrange(r.top)
	kit.Arrange(r.bottom)
}
