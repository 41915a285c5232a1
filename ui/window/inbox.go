package window

import (
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/theme"
	"skerry/ui/words"
)

// inboxRow is one thing that waits for the user, at the top of the list of sessions.
type inboxRow struct {
	tile               *kit.Tile
	top                *fyne.Container
	mark               *kit.Icon
	project, text, age *kit.Text
}

var itemStates = map[core.ItemKind]core.State{
	core.RequestItem: core.Waiting, core.TerminalItem: core.Waiting, core.FailedItem: core.Failed, core.DoneItem: core.Done, core.NoteItem: core.Idle,
}

// inbox gives the heading and rows of the inbox, or nothing when it is empty.
func (s *sessionList) inbox() []kit.RowKey {
	s.drawn = s.snapshot
	items := s.drawn.Inbox()
	s.items = make(map[string]core.Item, len(items))
	if len(items) == 0 {
		return nil
	}
	keys := []kit.RowKey{{Kind: sectionKind, ID: translations.T("inbox.title")}}
	for _, item := range items {
		s.items[item.ID] = item
		keys = append(keys, kit.RowKey{Kind: inboxKind, ID: item.ID})
	}
	return keys
}

func (s *sessionList) buildInboxRow(key kit.RowKey) kit.ListRow {
	row := s.newInboxRow(s.items[key.ID])
	row.tile.OnFocused = func() { s.rows.Reveal(key) }
	return kit.ListRow{Object: row.tile, Update: func() { row.draw(s.palette, s.drawn, s.items[key.ID], s.env.Now()) }}
}

func (r *inboxRow) draw(p *theme.Palette, snapshot *core.Snapshot, item core.Item, now time.Time) {
	session := snapshot.Session(item.Session)
	state := itemStates[item.Kind]
	if item.Kind == core.DoneItem {
		state = session.Outlook()
	}
	r.tile.Name = words.Item(snapshot, item)
	if item.Warning {
		r.mark.Set(kit.Triangle, p.Amber)
	} else {
		r.mark.Set(kit.ShapeOf(state), p.Of(state))
	}
	r.project.Set(words.Join(words.Project(session), session.Title), p.Text)
	r.text.Set(r.tile.Name, p.Wording(state))
	r.age.Set(words.Span(now.Sub(item.Since)), p.Dim)
	kit.Arrange(r.top)
}

func (s *sessionList) newInboxRow(item core.Item) *inboxRow {
	p := s.palette
	r := &inboxRow{
		mark: kit.NewIcon(kit.Ring, p.Faint), project: kit.NewText("", kit.Body, p.Text),
		text: kit.NewText("", kit.Detail, p.Dim), age: kit.NewText("", kit.Detail, p.Dim).Whole(),
	}
	r.top = kit.Row(8, kit.Grow(r.project), r.age)
	dismiss := kit.NewIconButton(p, translations.T("inbox.dismiss"), kit.Cross, kit.Quiet, func() { s.env.Send(core.Dismiss{Item: item.ID}, nil) })
	if at := s.drawn.RequestIndex(item.ID); at >= 0 && s.drawn.Requests[at].Wait == core.WaitAlone {
		dismiss.Hide()
	}
	r.tile = kit.NewTile(p, kit.Pad(6, 4, kit.Row(8, kit.Pad(0, 8, r.mark), kit.Grow(kit.Column(2, r.top, r.text)), dismiss.Tile)), func() {
		s.pick(item.Session, item.ID)
	})
	return r
}
