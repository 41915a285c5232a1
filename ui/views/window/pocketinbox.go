package window

import (
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// inboxRow is one thing that waits for the user, in a phone's inbox.
type inboxRow struct {
	tile               *widgets.Tile
	top                *fyne.Container
	mark               *widgets.Icon
	project, text, age *widgets.Text
}

var itemStates = map[core.ItemKind]core.State{
	core.RequestItem:  core.Waiting,
	core.TerminalItem: core.Waiting,
	core.FailedItem:   core.Failed,
	core.DoneItem:     core.Done,
	core.NoteItem:     core.Idle,
}

// inbox gives the heading and rows of the inbox, or nothing when it is empty.
func (s *pocketList) inbox() []widgets.RowKey {
	s.drawn = s.snapshot
	items := s.drawn.Inbox()
	s.items = make(map[string]core.InboxItem, len(items))
	if len(items) == 0 {
		return nil
	}
	keys := []widgets.RowKey{{Kind: sectionKind, ID: translations.T("inbox.title")}}
	for _, item := range items {
		s.items[item.ID] = item
		keys = append(keys, widgets.RowKey{Kind: inboxKind, ID: item.ID})
	}
	return keys
}

func (s *pocketList) buildInboxRow(key widgets.RowKey) widgets.ListRow {
	row := s.newInboxRow(key)
	row.tile.OnFocused = func() { s.rows.Reveal(key) }
	return widgets.ListRow{Object: row.tile, Update: func() { row.draw(s.palette, s.drawn, s.items[key.ID], s.env.Now()) }}
}

func (r *inboxRow) draw(p *theme.Palette, snapshot *core.Snapshot, item core.InboxItem, now time.Time) {
	session := snapshot.Session(item.Session)
	state := itemStates[item.Kind]
	if item.Kind == core.DoneItem {
		state = session.DisplayState()
	}
	r.tile.Name = present.Item(snapshot, item)
	if item.Warning {
		r.mark.Set(widgets.Triangle, p.Amber)
	} else {
		r.mark.Set(widgets.ShapeOf(state), p.Of(state))
	}
	r.project.Set(present.Join(present.Project(session), session.Title), p.Text)
	r.text.Set(r.tile.Name, p.Wording(state))
	r.age.Set(present.Span(now.Sub(item.Since)), p.Dim)
	widgets.Arrange(r.top)
}

func (s *pocketList) newInboxRow(key widgets.RowKey) *inboxRow {
	item := s.items[key.ID]
	p := s.palette
	r := &inboxRow{
		mark: widgets.NewIcon(widgets.Ring, p.Faint), project: widgets.NewText("", widgets.Body, p.Text),
		text: widgets.NewText("", widgets.Detail, p.Dim), age: widgets.NewText("", widgets.Detail, p.Dim).Whole(),
	}
	r.top = widgets.Row(8, widgets.Grow(r.project), r.age)
	putAway := s.steady(key, func() { s.env.Send(core.Dismiss{Item: item.ID}, s.report) })
	dismiss := widgets.NewIconButton(p, translations.T("inbox.dismiss"), widgets.Cross, widgets.Quiet, putAway)
	if at := s.drawn.RequestIndex(item.ID); at >= 0 && s.drawn.Requests[at].Wait == core.WaitNoDialog {
		dismiss.Hide()
	}
	row := widgets.Row(8, widgets.Pad(0, 8, r.mark), widgets.Grow(widgets.Column(2, r.top, r.text)), dismiss.Tile)
	r.tile = widgets.NewTile(p, widgets.Pad(6, 4, row), s.steady(key, func() { s.pick(item.Session, item.ID) }))
	return r
}
