package window

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

const (
	mostListed = 100
	outboxKind = "outbox"
)

// contextPage lists the files and messages that wait for sessions, and those that have gone.
type contextPage struct {
	*frame
	content, empty, filled *fyne.Container
	list                   *widgets.List
	listed                 map[widgets.RowKey]core.OutboxItem
	version                int // rows are built anew for each
	shown                  []core.OutboxItem
}

func newContextPage(f *frame) *contextPage {
	p := f.palette
	c := &contextPage{frame: f}
	c.list = widgets.NewList(4, margin, c.buildRow)
	buttons := func() []fyne.CanvasObject {
		return []fyne.CanvasObject{
			widgets.NewButton(p, translations.T("gift.pick"), widgets.Ordinary, f.browse).Tile,
			widgets.NewButton(p, translations.T("gift.paste"), widgets.Ordinary, func() { f.paste("") }).Tile,
			widgets.NewButton(p, translations.T("gift.capture"), widgets.Ordinary, f.captureWindow).Tile,
		}
	}
	c.empty = widgets.Empty(p, translations.T("context.emptyTitle"), translations.T("context.emptyHint"), buttons()...)
	title := widgets.NewText(translations.T("tab.context"), widgets.Heading, p.Text)
	top := widgets.Row(8, append([]fyne.CanvasObject{widgets.Grow(title)}, buttons()...)...)
	hint := widgets.NewText(translations.T("context.hint"), widgets.Body, p.Dim)
	heading := widgets.Pad(0, margin, widgets.Column(8, top, hint))
	c.filled = widgets.Pad(16, 0, widgets.Column(8, heading, widgets.Grow(c.list.Content)))
	c.content = widgets.Stack(c.empty, c.filled)
	return c
}

func (c *contextPage) draw() {
	widgets.ShowIf(len(c.outbox) == 0, c.empty)
	widgets.ShowIf(len(c.outbox) > 0, c.filled)
	if reflect.DeepEqual(c.outbox, c.shown) {
		return
	}
	c.shown = c.outbox
	c.version++
	c.listed = map[widgets.RowKey]core.OutboxItem{}
	groups := map[core.OutboxState][]widgets.RowKey{}
	for _, item := range slices.Backward(c.outbox) {
		if len(groups[item.State]) < mostListed {
			key := widgets.RowKey{Kind: outboxKind, ID: fmt.Sprint(c.version, " ", item.ID)}
			c.listed[key] = item
			groups[item.State] = append(groups[item.State], key)
		}
	}
	slices.Reverse(groups[core.Queued]) // in the order that they will go
	var keys []widgets.RowKey
	for _, state := range []core.OutboxState{core.Queued, core.Unconfirmed, core.Undelivered, core.Delivered} {
		if len(groups[state]) > 0 {
			keys = append(keys, widgets.RowKey{Kind: sectionKind, ID: translations.T("context." + string(state))})
			keys = append(keys, groups[state]...)
		}
	}
	c.list.Set(keys)
}

func (c *contextPage) buildRow(key widgets.RowKey) widgets.ListRow {
	if key.Kind == sectionKind {
		return widgets.ListRow{Object: widgets.Pad(0, -8, groupHeading(c.palette, key.ID))}
	}
	item := c.listed[key]
	whose := translations.T("context.endedSession")
	if s := c.snapshot.Session(item.Session); s != nil {
		whose = present.Join(present.Project(s), present.Title(s))
	}
	about := present.Join(present.When(cmp.Or(item.SentAt, item.At), c.env.Now()), whose, item.Window)
	parts := c.outboxParts(item, about)
	for _, part := range parts.Objects {
		if button, ok := part.(*widgets.Tile); ok {
			button.OnFocused = func() { c.list.Reveal(key) }
		}
	}
	return widgets.ListRow{Object: c.outboxPanel(parts)}
}

var outboxShapes = map[core.OutboxKind]widgets.Shape{
	core.OutboxMessage: widgets.Bubble,
	core.OutboxFile:    widgets.Page,
	core.OutboxFolder:  widgets.Folder,
}

// outboxRow shows a queued message or file with what can still be done to it.
func (f *frame) outboxRow(item core.OutboxItem, about string) fyne.CanvasObject {
	return f.outboxPanel(f.outboxParts(item, about))
}

func (f *frame) outboxPanel(parts *fyne.Container) fyne.CanvasObject {
	return widgets.Panel(f.palette.Panel, 8, widgets.Pad(4, 4, parts))
}

func (f *frame) outboxParts(item core.OutboxItem, about string) *fyne.Container {
	p := f.palette
	name := present.Join(core.FirstLine(item.Text))
	ink := p.Dim
	if item.Kind == core.OutboxFile {
		name = present.Join(name, present.Size(item.Size))
	}
	switch {
	case item.State == core.Delivered:
		ink = p.Green
	case item.State == core.Undelivered:
		ink = p.Coral
	case item.Why != nil:
		ink = p.Amber
	}
	state := widgets.Row(8,
		widgets.NewText(present.OutboxState(item), widgets.Detail, ink),
		widgets.NewText(about, widgets.Detail, p.Dim),
	)
	row := widgets.Row(4,
		widgets.Pad(0, 6, widgets.NewIcon(outboxShapes[item.Kind], p.Dim)),
		widgets.Grow(widgets.Column(2, widgets.NewText(name, widgets.Body, p.Text), state)),
	)
	queued := item.State == core.Queued
	if item.Held() {
		row.Add(widgets.NewButton(p, translations.T("parcel.sendNow"), widgets.Quiet, func() {
			f.env.Send(core.EditMessage{Item: item.ID, Text: item.Text}, f.report)
		}).Tile)
	}
	editable := queued && len(item.Text) <= core.MaxMessage // a field would take minutes to wrap a longer one
	if editable && item.Kind == core.OutboxMessage {
		row.Add(widgets.NewIconButton(p, translations.T("parcel.edit"), widgets.Pencil, widgets.Quiet, func() {
			f.reword(item)
		}).Tile)
	}
	if item.State != core.Delivered && !editable && item.Kind == core.OutboxMessage {
		row.Add(widgets.NewButton(p, translations.T("agents.copy"), widgets.Quiet, func() {
			fyne.CurrentApp().Clipboard().SetContent(item.Text)
		}).Tile)
	}
	remove := "parcel.clear"
	if queued {
		remove = "parcel.cancel"
	}
	row.Add(widgets.NewIconButton(p, translations.T(remove), widgets.Cross, widgets.Quiet, func() {
		f.env.Send(core.Withdraw{Item: item.ID, Sent: !queued}, f.report)
	}).Tile)
	return row
}
