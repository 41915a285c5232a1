package window

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/words"
)

const (
	mostListed = 100
	parcelKind = "parcel"
)

// contextPage lists the files and messages that wait for sessions, and those that have gone.
type contextPage struct {
	*frame
	content, empty, filled *fyne.Container
	list                   *kit.List
	listed                 map[kit.RowKey]core.Parcel
	version                int // rows are built anew for each
	shown                  []core.Parcel
}

func newContextPage(f *frame) *contextPage {
	p := f.palette
	c := &contextPage{frame: f}
	c.list = kit.NewList(4, margin, c.buildRow)
	buttons := func() []fyne.CanvasObject {
		return []fyne.CanvasObject{
			kit.NewButton(p, translations.T("gift.pick"), kit.Ordinary, f.browse).Tile,
			kit.NewButton(p, translations.T("gift.paste"), kit.Ordinary, func() { f.paste("") }).Tile,
			kit.NewButton(p, translations.T("gift.capture"), kit.Ordinary, f.captureWindow).Tile,
		}
	}
	c.empty = kit.Empty(p, translations.T("context.emptyTitle"), translations.T("context.emptyHint"), buttons()...)
	top := kit.Row(8, append([]fyne.CanvasObject{kit.Grow(kit.NewText(translations.T("tab.context"), kit.Heading, p.Text))}, buttons()...)...)
	heading := kit.Pad(0, margin, kit.Column(8, top, kit.NewText(translations.T("context.hint"), kit.Body, p.Dim)))
	c.filled = kit.Pad(16, 0, kit.Column(8, heading, kit.Grow(c.list.Content)))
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
	c.version++
	c.listed = map[kit.RowKey]core.Parcel{}
	groups := map[core.ParcelState][]kit.RowKey{}
	for _, parcel := range slices.Backward(c.parcels) {
		if len(groups[parcel.State]) < mostListed {
			key := kit.RowKey{Kind: parcelKind, ID: fmt.Sprint(c.version, " ", parcel.ID)}
			c.listed[key] = parcel
			groups[parcel.State] = append(groups[parcel.State], key)
		}
	}
	slices.Reverse(groups[core.Queued]) // in the order that they will go
	var keys []kit.RowKey
	for _, state := range []core.ParcelState{core.Queued, core.Unconfirmed, core.Undelivered, core.Delivered} {
		if len(groups[state]) > 0 {
			keys = append(keys, kit.RowKey{Kind: sectionKind, ID: translations.T("context." + string(state))})
			keys = append(keys, groups[state]...)
		}
	}
	c.list.Set(keys)
}

func (c *contextPage) buildRow(key kit.RowKey) kit.ListRow {
	if key.Kind == sectionKind {
		return kit.ListRow{Object: kit.Pad(0, -8, groupHeading(c.palette, key.ID))}
	}
	parcel := c.listed[key]
	whose := translations.T("context.endedSession")
	if s := c.snapshot.Session(parcel.Session); s != nil {
		whose = words.Join(words.Project(s), words.Title(s))
	}
	about := words.Join(words.When(cmp.Or(parcel.SentAt, parcel.At), c.env.Now()), whose, parcel.Window)
	parts := c.parcelParts(parcel, about)
	for _, part := range parts.Objects {
		if button, ok := part.(*kit.Tile); ok {
			button.OnFocused = func() { c.list.Reveal(key) }
		}
	}
	return kit.ListRow{Object: c.parcelPanel(parts)}
}

var parcelShapes = map[core.ParcelKind]kit.Shape{core.MessageParcel: kit.Bubble, core.FileParcel: kit.Page, core.FolderParcel: kit.Folder}

// parcelRow shows a parcel with what can still be done to it.
func (f *frame) parcelRow(parcel core.Parcel, about string) fyne.CanvasObject {
	return f.parcelPanel(f.parcelParts(parcel, about))
}

func (f *frame) parcelPanel(parts *fyne.Container) fyne.CanvasObject {
	return kit.Panel(f.palette.Panel, 8, kit.Pad(4, 4, parts))
}

func (f *frame) parcelParts(parcel core.Parcel, about string) *fyne.Container {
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
	return row
}
