package window

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

// sessionList is the inbox, the live sessions by project, and then History.
type sessionList struct {
	*frame
	scroll *container.Scroll
	column *fyne.Container
	pick   func(session, request string)

	rows                         map[string]*sessionRow
	headings                     map[string]fyne.CanvasObject
	items                        map[string]*inboxRow
	inboxHeading, historyHeading fyne.CanvasObject
	order                        []string
}

func newSessionList(f *frame, pick func(session, request string)) *sessionList {
	l := &sessionList{
		frame: f, pick: pick, column: kit.Column(2),
		inboxHeading: groupHeading(f.palette, translations.T("inbox.title")), historyHeading: groupHeading(f.palette, translations.T("history.title")),
	}
	l.scroll = container.NewVScroll(kit.Pad(0, 8, l.column))
	return l
}

func groupHeading(p *theme.Palette, name string) fyne.CanvasObject {
	return kit.Pad(0, 8, kit.Column(0, kit.AtLeast(0, 10, kit.Row(0)), kit.Pad(2, 0, kit.NewText(name, kit.Caption, p.Dim))))
}

func (l *sessionList) draw(live []*core.Session, past *history, selected string) {
	now := l.env.Now()
	rows, headings := map[string]*sessionRow{}, map[string]fyne.CanvasObject{}
	var objects []fyne.CanvasObject
	if !theme.Touch { // there it is a page of its own
		objects = l.inbox(now)
	}
	l.order = nil
	add := func(session *core.Session) {
		row := l.rows[session.ID]
		if id := session.ID; row == nil {
			row = newSessionRow(l.palette, session, func() { l.pick(id, "") })
			l.takeKeys(row.tile, id)
		}
		row.draw(l.palette, l.snapshot, session, now)
		row.tile.Select(session.ID == selected)
		rows[session.ID], objects, l.order = row, append(objects, row.tile), append(l.order, session.ID)
	}
	for _, session := range live {
		if name := words.Project(session); headings[name] == nil {
			if headings[name] = l.headings[name]; headings[name] == nil {
				headings[name] = groupHeading(l.palette, name)
			}
			objects = append(objects, headings[name])
		}
		add(session)
	}
	if len(past.sessions) > 0 {
		objects = append(objects, l.historyHeading)
	}
	for i := range past.sessions {
		if session := cmp.Or(l.snapshot.Session(past.sessions[i].ID), &past.sessions[i]); rows[session.ID] == nil {
			add(session)
		}
	}
	if past.hasMore() {
		objects = append(objects, past.more.Tile)
	}
	l.rows, l.headings = rows, headings
	l.show(objects)
}

func (l *sessionList) show(objects []fyne.CanvasObject) {
	if !slices.Equal(objects, l.column.Objects) {
		l.column.Objects = objects
		kit.Arrange(l.column)
		l.scroll.Refresh()
	}
}

// takeKeys lets the arrows go from a row to the next, and selects it.
func (l *sessionList) takeKeys(tile *kit.Tile, session string) {
	tile.OnFocused = func() { l.reveal(tile) }
	tile.OnKey = func(key fyne.KeyName) bool {
		by := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -10, fyne.KeyPageDown: 10}[key]
		if by != 0 {
			next := l.order[min(max(slices.Index(l.order, session)+by, 0), len(l.order)-1)]
			l.pick(next, "")
			l.canvas.Focus(l.rows[next].tile)
		}
		return by != 0
	}
}

// reveal scrolls a row into view.
func (l *sessionList) reveal(tile *kit.Tile) {
	top := tile.Position().Y
	l.scroll.ScrollToOffset(fyne.NewPos(0, min(max(l.scroll.Offset.Y, top+tile.Size().Height-l.scroll.Size().Height), top)))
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
