package window

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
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

// A pocketList is a phone's inbox, or its live sessions by project with History below them.
type pocketList struct {
	*frame
	rows *widgets.List
	pick func(session, request string)
	more widgets.Button

	// What the rows draw. They are built as they come into sight, by when the frame may have a newer snapshot.
	drawn    *core.Snapshot
	sessions map[string]*core.Session
	items    map[string]core.InboxItem
}

func newPocketList(f *frame, more widgets.Button, pick func(session, request string)) *pocketList {
	l := &pocketList{frame: f, pick: pick, more: more}
	l.rows = widgets.NewList(2, 8, l.build)
	return l
}

func groupHeading(p *theme.Palette, name string) fyne.CanvasObject {
	return widgets.Pad(0, 8, widgets.Column(0,
		widgets.AtLeast(0, 10, widgets.Row(0)),
		widgets.Pad(2, 0, widgets.NewText(name, widgets.Caption, p.Dim)),
	))
}

func (l *pocketList) draw(past *pocketHistory) {
	l.drawn = l.snapshot
	l.sessions = make(map[string]*core.Session, len(l.snapshot.Sessions)+len(past.sessions))
	live := slices.DeleteFunc(present.ByUrgency(l.snapshot.Sessions), func(s *core.Session) bool { return !s.Live() })
	var keys []widgets.RowKey
	add := func(session *core.Session) {
		l.sessions[session.ID] = session
		keys = append(keys, keyOf(session))
	}
	for _, project := range byProject(live) {
		keys = append(keys, widgets.RowKey{Kind: projectKind, ID: present.Project(project[0])})
		for _, session := range project {
			add(session)
		}
	}
	if len(past.sessions) > 0 {
		keys = append(keys, widgets.RowKey{Kind: sectionKind, ID: translations.T("history.title")})
	}
	newer := l.snapshot.SessionsByID()
	for i := range past.sessions {
		if session := &past.sessions[i]; l.sessions[session.ID] == nil {
			add(cmp.Or(newer[session.ID], session))
		}
	}
	if past.hasMore() {
		keys = append(keys, widgets.RowKey{Kind: moreKind})
	}
	l.rows.Set(keys)
}

// byProject groups sessions in an order that does not depend on their states, so that rows stay put.
func byProject(sessions []*core.Session) [][]*core.Session {
	named := map[string][]*core.Session{}
	for _, session := range sessions {
		name := present.Project(session)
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

func keyOf(session *core.Session) widgets.RowKey {
	if session.Live() {
		return widgets.RowKey{Kind: liveKind, ID: session.ID}
	}
	return widgets.RowKey{Kind: pastKind, ID: session.ID}
}

func (l *pocketList) build(key widgets.RowKey) widgets.ListRow {
	switch key.Kind {
	case sectionKind, projectKind:
		return widgets.ListRow{Object: groupHeading(l.palette, key.ID)}
	case inboxKind:
		return l.buildInboxRow(key)
	case moreKind:
		l.more.OnFocused = func() { l.rows.Reveal(key) }
		return widgets.ListRow{Object: l.more.Tile}
	}
	row := newSessionRow(l.palette, l.sessions[key.ID], func() { l.pick(key.ID, "") })
	return widgets.ListRow{Object: row.tile, Update: func() {
		row.draw(l.palette, l.drawn, l.sessions[key.ID], l.env.Now())
	}}
}

type sessionRow struct {
	tile                      *widgets.Tile
	top, bottom               *fyne.Container
	mark, muted               *widgets.Icon
	title, age, status, lines *widgets.Text
}

func newSessionRow(p *theme.Palette, s *core.Session, selected func()) *sessionRow {
	r := &sessionRow{
		mark:   widgets.NewIcon(widgets.Ring, p.Faint),
		muted:  widgets.NewIcon(widgets.BellOff, p.Faint),
		title:  widgets.NewText("", widgets.Body, p.Text),
		status: widgets.NewText("", widgets.Detail, p.Dim),
		age:    widgets.NewText("", widgets.Detail, p.Dim).Whole(),
		lines:  widgets.NewText("", widgets.Detail, p.Dim).Whole(),
	}
	r.top = widgets.Row(6, widgets.Grow(r.title), r.muted, r.age)
	r.bottom = widgets.Row(4, r.mark, widgets.Grow(r.status), r.lines)
	row := widgets.Row(8, widgets.Chip(p, present.SafeLine(s.Badge)), widgets.Grow(widgets.Column(4, r.top, r.bottom)))
	r.tile = widgets.NewTile(p, widgets.Pad(8, 8, row), selected)
	return r
}

func (r *sessionRow) draw(p *theme.Palette, snapshot *core.Snapshot, s *core.Session, now time.Time) {
	age := present.Span(now.Sub(s.ChangedAt))
	status := present.Join(present.Status(snapshot, s, now), s.Branch)
	if !s.Live() {
		age = present.When(s.HeardAt, now)
		status = present.Place(s)
	}
	r.tile.Name = present.Title(s)
	r.mark.Set(widgets.ShapeOf(s.DisplayState()), p.Of(s.DisplayState()))
	r.title.Set(present.Title(s), p.Text)
	r.age.Set(age, p.Dim)
	r.status.Set(status, p.Wording(s.DisplayState()))
	r.lines.Set(translations.T("session.lines", "Added", s.Added, "Removed", s.Removed), p.Dim)
	widgets.ShowIf(s.Added+s.Removed > 0, r.lines)
	widgets.ShowIf(s.Live(), r.mark)
	widgets.ShowIf(s.Live() && s.Muted, r.muted)
	widgets.Arrange(r.top)
	widgets.Arrange(r.bottom)
}
