package window

import (
	"cmp"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/words"
)

const mostListed = 100

// contextPage lists the files and messages that wait for sessions, and those that have gone.
type contextPage struct {
	*frame
	content, list, empty, filled *fyne.Container
	shown                        []core.Parcel
}

func newContextPage(f *frame) *contextPage {
	p := f.palette
	c := &contextPage{frame: f, list: kit.Column(4)}
	buttons := func() []fyne.CanvasObject {
		return []fyne.CanvasObject{
			kit.NewButton(p, translations.T("gift.pick"), kit.Ordinary, f.browse).Tile,
			kit.NewButton(p, translations.T("gift.paste"), kit.Ordinary, func() { f.paste("") }).Tile,
			kit.NewButton(p, translations.T("gift.capture"), kit.Ordinary, f.captureWindow).Tile,
		}
	}
	c.empty = kit.Empty(p, translations.T("context.emptyTitle"), translations.T("context.emptyHint"), buttons()...)
	top := kit.Row(8, append([]fyne.CanvasObject{kit.Grow(kit.NewText(translations.T("tab.context"), kit.Heading, p.Text))}, buttons()...)...)
	c.filled = kit.Stack(container.NewVScroll(kit.Pad(16, margin,
		kit.Column(8, top, kit.NewText(translations.T("context.hint"), kit.Body, p.Dim), c.list))))
	c.content = kit.Stack(c.empty, c.filled)
	return c
}

func (c *contextPage) draw() {
	kit.ShowIf(len(c.parcels) == 0, c.empty)
	kit.ShowIf(len(c.parcels) > 0, c.filled)
	if reflect.DeepEqual(c.parcels, c.shown) {
		return
	}
	c.shown = c.parcels
	groups := map[core.ParcelState][]fyne.CanvasObject{}
	for _, parcel := range slices.Backward(c.parcels) {
		whose := translations.T("context.endedSession")
		if s := c.snapshot.Session(parcel.Session); s != nil {
			whose = words.Join(words.Project(s), words.Title(s))
		}
		about := words.Join(words.When(cmp.Or(parcel.SentAt, parcel.At), c.env.Now()), whose, parcel.Window)
		if len(groups[parcel.State]) < mostListed {
			groups[parcel.State] = append(groups[parcel.State], c.parcelRow(parcel, about))
		}
	}
	slices.Reverse(groups[core.Queued]) // in the order that they will go
	var rows []fyne.CanvasObject
	for _, state := range []core.ParcelState{core.Queued, core.Unconfirmed, core.Undelivered, core.Delivered} {
		if len(groups[state]) > 0 {
			rows = append(append(rows, kit.Pad(0, -8, groupHeading(c.palette, translations.T("context."+string(state))))), groups[state]...)
		}
	}
	kit.Fill(c.list, rows...)
	c.filled.Refresh()
}

var parcelShapes = map[core.ParcelKind]kit.Shape{core.MessageParcel: kit.Bubble, core.FileParcel: kit.Page, core.FolderParcel: kit.Folder}

// parcelRow shows a parcel with what can still be done to it.
func (f *frame) parcelRow(parcel core.Parcel, about string) fyne.CanvasObject {
	p := f.palette
	name, ink := words.Join(core.Headline(parcel.Text)), p.Dim
	if parcel.Kind == core.FileParcel {
		name = words.Join(name, words.Size(parcel.Size))
	}
	switch {
	case parcel.State == core.Delivered:
		ink = p.Green
	case parcel.State == core.Undelivered:
		ink = p.Coral
	case parcel.Why != nil:
		ink = p.Amber
	}
	state := kit.Row(8, kit.NewText(words.ParcelState(parcel), kit.Detail, ink), kit.NewText(about, kit.Detail, p.Dim))
	row := kit.Row(4, kit.Pad(0, 6, kit.NewIcon(parcelShapes[parcel.Kind], p.Dim)), kit.Grow(kit.Column(2, kit.NewText(name, kit.Body, p.Text), state)))
	queued := parcel.State == core.Queued
	if parcel.Held() {
		row.Add(kit.NewButton(p, translations.T("parcel.sendNow"), kit.Quiet, func() { f.env.Send(core.Reword{Parcel: parcel.ID, Text: parcel.Text}, f.report) }).Tile)
	}
	editable := queued && len(parcel.Text) <= core.MaxMessage // a field would take minutes to wrap a longer one
	if editable && parcel.Kind == core.MessageParcel {
		row.Add(kit.NewIconButton(p, translations.T("parcel.edit"), kit.Pencil, kit.Quiet, func() { f.reword(parcel) }).Tile)
	}
	if parcel.State != core.Delivered && !editable && parcel.Kind == core.MessageParcel {
		row.Add(kit.NewButton(p, translations.T("agents.copy"), kit.Quiet, func() { fyne.CurrentApp().Clipboard().SetContent(parcel.Text) }).Tile)
	}
	remove := map[bool]string{true: "parcel.cancel", false: "parcel.clear"}[queued]
	row.Add(kit.NewIconButton(p, translations.T(remove), kit.Cross, kit.Quiet, func() { f.env.Send(core.Withdraw{Parcel: parcel.ID, Sent: !queued}, f.report) }).Tile)
	return kit.Panel(p.Panel, 8, kit.Pad(4, 4, row))
}
