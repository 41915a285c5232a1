package window

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// The kinds of row in the list of sessions.
const (
	sectionKind = "section"
	historyKind = "history"
	inboxKind   = "inbox"
	liveKind    = "live"
	pastKind    = "past"
	moreKind    = "more"
	noMatchKind = "no match"
)

// A pocketList is a phone's inbox, or its sessions by what they need, with History below them.
type pocketList struct {
	*frame
	rows *widgets.List
	pick func(session, request string)
	past *pocketHistory

	shown []widgets.RowKey
	// While moving is pending, the rows from firstMoved on have only just come to where they are.
	moving     widgets.Alarm
	firstMoved int

	// What the rows draw. They are built as they come into sight, by when the frame may have a newer snapshot.
	drawn    *core.Snapshot
	sessions map[string]*core.Session
	items    map[string]core.InboxItem
}

func newPocketList(f *frame, past *pocketHistory, pick func(session, request string)) *pocketList {
	l := &pocketList{frame: f, pick: pick, past: past}
	l.rows = widgets.NewList(2, 8, l.build)
	return l
}

func groupHeading(p *theme.Palette, name string) fyne.CanvasObject {
	return widgets.Pad(0, 8, widgets.Column(0,
		widgets.AtLeast(0, 10, widgets.Row(0)),
		widgets.Pad(2, 0, widgets.NewText(name, widgets.Caption, p.Dim)),
	))
}

func (l *pocketList) draw() {
	past := l.past
	l.drawn = l.snapshot
	l.sessions = make(map[string]*core.Session, len(l.snapshot.Sessions)+len(past.sessions))
	var keys []widgets.RowKey
	add := func(session *core.Session) {
		l.sessions[session.ID] = session
		keys = append(keys, keyOf(session))
	}
	pinned := make([]*core.Session, len(past.pinned))
	for i := range past.pinned {
		pinned[i] = &past.pinned[i]
	}
	for _, group := range triage.BySection(triage.Rows(l.snapshot, pinned...)) {
		keys = append(keys, widgets.RowKey{Kind: sectionKind, ID: group.Name})
		for _, row := range group.Rows {
			add(row.Session)
		}
	}
	if len(past.sessions) > 0 || past.isFiltered() {
		keys = append(keys, widgets.RowKey{Kind: historyKind})
	}
	newer := l.snapshot.SessionsByID()
	for i := range past.sessions {
		if session := &past.sessions[i]; l.sessions[session.ID] == nil {
			add(cmp.Or(newer[session.ID], session))
		}
	}
	if len(past.sessions) == 0 && past.isFiltered() {
		keys = append(keys, widgets.RowKey{Kind: noMatchKind})
	}
	if past.hasMore() {
		keys = append(keys, widgets.RowKey{Kind: moreKind})
	}
	l.show(keys)
}

func (l *pocketList) show(keys []widgets.RowKey) {
	same := 0
	for same < min(len(keys), len(l.shown)) && keys[same] == l.shown[same] {
		same++
	}
	if same < len(keys) {
		if !l.moving.Pending() || same < l.firstMoved {
			l.firstMoved = same
		}
		l.moving.Set(l.env, widgets.SettleTime, func() {})
	}
	l.shown = keys
	l.rows.Set(keys)
}

// steady gives what a tap on a row does. That is nothing if the tap may have been meant for the row that was there.
func (l *pocketList) steady(key widgets.RowKey, tapped func()) func() {
	return func() {
		if !l.moving.Pending() || slices.Index(l.shown, key) < l.firstMoved {
			tapped()
		}
	}
}

func keyOf(session *core.Session) widgets.RowKey {
	if session.Live() {
		return widgets.RowKey{Kind: liveKind, ID: session.ID}
	}
	return widgets.RowKey{Kind: pastKind, ID: session.ID}
}

func (l *pocketList) build(key widgets.RowKey) widgets.ListRow {
	switch key.Kind {
	case historyKind:
		heading := groupHeading(l.palette, translations.T("history.title"))
		return widgets.ListRow{Object: widgets.Row(0, widgets.Grow(heading), l.past.narrow.Tile)}
	case sectionKind:
		return widgets.ListRow{Object: groupHeading(l.palette, key.ID)}
	case inboxKind:
		return l.buildInboxRow(key)
	case noMatchKind:
		remark := widgets.NewText(translations.T("history.noMatch"), widgets.Body, l.palette.Dim)
		return widgets.ListRow{Object: widgets.Pad(12, 12, remark)}
	case moreKind:
		l.past.more.OnFocused = func() { l.rows.Reveal(key) }
		return widgets.ListRow{Object: l.past.more.Tile}
	}
	row := newSessionRow(l.palette, l.sessions[key.ID], l.steady(key, func() { l.pick(key.ID, "") }))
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
	row := triage.RowOf(snapshot, s)
	status := row.Place()
	if s.Live() {
		status = present.Join(status, row.Detail(snapshot, now))
	}
	r.tile.Name = present.Title(s)
	r.mark.Set(widgets.ShapeOf(row.State()), p.Of(row.State()))
	r.title.Set(present.Title(s), p.Text)
	r.age.Set(row.Age(now), p.Dim)
	r.status.Set(status, p.Wording(row.State()))
	r.lines.Set(translations.T("session.lines", "Added", s.Added, "Removed", s.Removed), p.Dim)
	widgets.ShowIf(s.Added+s.Removed > 0, r.lines)
	widgets.ShowIf(s.Live(), r.mark)
	widgets.ShowIf(s.Live() && s.Muted, r.muted)
	widgets.Arrange(r.top)
	widgets.Arrange(r.bottom)
}
