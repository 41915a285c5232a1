package window

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

const listWidth = 320

// sessionsPage lists the sessions by project, beside the one that is selected.
type sessionsPage struct {
	env     kit.Env
	palette *theme.Palette

	content, empty, columns, list *fyne.Container
	scroll                        *container.Scroll
	detail                        *detail
	rows                          map[string]*sessionRow
	headings                      map[string]fyne.CanvasObject
	items                         map[string]*inboxRow
	inboxHeading                  fyne.CanvasObject
	selected                      string
	snapshot                      *core.Snapshot
}

func newSessionsPage(env kit.Env, p *theme.Palette, canvas fyne.Canvas, openSettings func()) *sessionsPage {
	s := &sessionsPage{env: env, palette: p, list: kit.Column(2), detail: newDetail(env, p, canvas)}
	s.inboxHeading = groupHeading(p, translations.T("inbox.title"))
	centred := func(object fyne.CanvasObject) fyne.CanvasObject { return container.NewCenter(object) }
	s.empty = container.NewCenter(kit.Column(12,
		centred(kit.NewPuffin(assets.Asleep, 72).Image),
		centred(kit.NewText(translations.T("empty.title"), kit.Heading, p.Text).Whole()),
		centred(kit.NewText(translations.T("window.emptyHint"), kit.Body, p.Dim).Whole()),
		centred(kit.NewButton(p, translations.T("window.checkAgents"), kit.Ordinary, openSettings).Tile)))
	s.scroll = container.NewVScroll(kit.Pad(0, 8, s.list))
	s.columns = kit.Sidebar(listWidth, kit.Panel(p.Panel, 0, s.scroll), s.detail.content)
	s.content = container.NewStack(s.empty, s.columns)
	return s
}

func (s *sessionsPage) leave() { s.detail.closeCard() }

func (s *sessionsPage) draw(snapshot *core.Snapshot) {
	s.snapshot = snapshot
	kit.ShowIf(len(snapshot.Sessions) == 0, s.empty)
	kit.ShowIf(len(snapshot.Sessions) > 0, s.columns)
	if len(snapshot.Sessions) == 0 {
		s.leave()
		return
	}
	sessions := words.ByUrgency(snapshot.Sessions)
	if snapshot.Session(s.selected) == nil {
		s.selected = sessions[0].ID
	}
	// Rows stay put while their states change; only a session's end moves it.
	slices.SortFunc(sessions, func(a, b *core.Session) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(group(a), group(b)), a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.ID, b.ID))
	})
	s.drawList(sessions, s.env.Now())
	s.detail.draw(snapshot, snapshot.Session(s.selected))
}

func rank(s *core.Session) int {
	if s.Live() {
		return 0
	}
	return 1
}

func group(s *core.Session) string {
	if s.Live() {
		return words.Project(s)
	}
	return translations.T("window.ended")
}

func groupHeading(p *theme.Palette, name string) fyne.CanvasObject {
	return kit.Pad(0, 8, kit.Column(0, kit.AtLeast(0, 12, kit.Row(0)), kit.Pad(2, 0, kit.NewText(name, kit.Caption, p.Dim))))
}

func (s *sessionsPage) drawList(sessions []*core.Session, now time.Time) {
	rows, headings := map[string]*sessionRow{}, map[string]fyne.CanvasObject{}
	objects := s.inbox(now)
	for _, session := range sessions {
		if name := group(session); headings[name] == nil {
			if headings[name] = s.headings[name]; headings[name] == nil {
				headings[name] = groupHeading(s.palette, name)
			}
			objects = append(objects, headings[name])
		}
		row := s.rows[session.ID]
		if id := session.ID; row == nil {
			row = newSessionRow(s.palette, session, func() {
				s.selected = id
				s.draw(s.snapshot)
			})
		}
		row.draw(s.palette, s.snapshot, session, now)
		row.tile.Select(session.ID == s.selected)
		rows[session.ID], objects = row, append(objects, row.tile)
	}
	if s.rows, s.headings = rows, headings; !slices.Equal(objects, s.list.Objects) {
		kit.Fill(s.list, objects...)
		s.scroll.Refresh()
	}
}

type sessionRow struct {
	tile                      *kit.Tile
	top, bottom               *fyne.Container
	mark                      *kit.Icon
	title, age, status, lines *kit.Text
}

func newSessionRow(p *theme.Palette, s *core.Session, selected func()) *sessionRow {
	r := &sessionRow{
		mark: kit.NewIcon(kit.Ring, p.Faint), title: kit.NewText("", kit.Body, p.Text), status: kit.NewText("", kit.Detail, p.Dim),
		age: kit.NewText("", kit.Detail, p.Dim).Whole(), lines: kit.NewText("", kit.Detail, p.Dim).Whole(),
	}
	r.top, r.bottom = kit.Row(8, kit.Grow(r.title), r.age), kit.Row(4, r.mark, kit.Grow(r.status), r.lines)
	r.tile = kit.NewTile(p, kit.Pad(8, 8, kit.Row(8, kit.Chip(p, plain.Line(s.Chip)), kit.Grow(kit.Column(4, r.top, r.bottom)))), selected)
	return r
}

func (r *sessionRow) draw(p *theme.Palette, snapshot *core.Snapshot, s *core.Session, now time.Time) {
	r.tile.Name = words.Title(s)
	r.mark.Set(kit.ShapeOf(s.State), p.Of(s.State))
	r.title.Set(words.Title(s), p.Text)
	r.age.Set(words.Span(now.Sub(s.ChangedAt)), p.Dim)
	r.status.Set(words.Status(snapshot, s, now), p.Wording(s.State))
	r.lines.Set(translations.T("session.lines", "Added", s.Added, "Removed", s.Removed), p.Dim)
	kit.ShowIf(s.Added+s.Removed > 0, r.lines)
	kit.Arrange(r.top)
	kit.Arrange(r.bottom)
}
