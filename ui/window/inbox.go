package window

import (
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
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
func (s *sessionList) inbox(now time.Time) []fyne.CanvasObject {
	p, rows := s.palette, map[string]*inboxRow{}
	var objects []fyne.CanvasObject
	for _, item := range s.snapshot.Inbox() {
		row := s.items[item.ID]
		if row == nil {
			row = s.newInboxRow(item)
		}
		state := itemStates[item.Kind]
		if item.Kind == core.DoneItem {
			state = s.snapshot.Session(item.Session).Outlook()
		}
		row.tile.Name = words.Item(s.snapshot, item)
		if item.Warning {
			row.mark.Set(kit.Triangle, p.Amber)
		} else {
			row.mark.Set(kit.ShapeOf(state), p.Of(state))
		}
		session := s.snapshot.Session(item.Session)
		row.project.Set(words.Join(words.Project(session), session.Title), p.Text)
		row.text.Set(row.tile.Name, p.Wording(state))
		row.age.Set(words.Span(now.Sub(item.Since)), p.Dim)
		kit.Arrange(row.top)
		rows[item.ID], objects = row, append(objects, row.tile)
	}
	if s.items = rows; len(objects) == 0 {
		return nil
	}
	return append([]fyne.CanvasObject{s.inboxHeading}, objects...)
}

func (s *sessionList) newInboxRow(item core.Item) *inboxRow {
	p := s.palette
	r := &inboxRow{
		mark: kit.NewIcon(kit.Ring, p.Faint), project: kit.NewText("", kit.Body, p.Text),
		text: kit.NewText("", kit.Detail, p.Dim), age: kit.NewText("", kit.Detail, p.Dim).Whole(),
	}
	r.top = kit.Row(8, kit.Grow(r.project), r.age)
	dismiss := kit.NewIconButton(p, translations.T("inbox.dismiss"), kit.Cross, kit.Quiet, func() { s.env.Send(core.Dismiss{Item: item.ID}, nil) })
	if at := s.snapshot.RequestIndex(item.ID); at >= 0 && s.snapshot.Requests[at].Wait == core.WaitAlone {
		dismiss.Hide()
	}
	r.tile = kit.NewTile(p, kit.Pad(6, 4, kit.Row(8, kit.Pad(0, 8, r.mark), kit.Grow(kit.Column(2, r.top, r.text)), dismiss.Tile)), func() {
		s.pick(item.Session, item.ID)
	})
	r.tile.OnFocused = func() { s.reveal(r.tile) }
	return r
}
