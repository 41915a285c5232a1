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
	"skerry/ui/present/compose"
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
	pending := compose.PendingOf(item)
	state := widgets.Row(8,
		widgets.NewText(pending.Status, widgets.Detail, p.Wording(pending.State)),
		widgets.NewText(about, widgets.Detail, p.Dim),
	)
	row := widgets.Row(4,
		widgets.Pad(0, 6, widgets.NewIcon(outboxShapes[item.Kind], p.Dim)),
		widgets.Grow(widgets.Column(2, widgets.NewText(pending.Name, widgets.Body, p.Text), state)),
	)
	if pending.SendNow != nil {
		row.Add(widgets.NewButton(p, translations.T("parcel.sendNow"), widgets.Quiet, func() {
			f.env.Send(pending.SendNow, f.report)
		}).Tile)
	}
	if pending.CanEdit {
		row.Add(widgets.NewIconButton(p, translations.T("parcel.edit"), widgets.Pencil, widgets.Quiet, func() {
			f.reword(item)
		}).Tile)
	}
	if pending.CanCopy {
		row.Add(widgets.NewButton(p, translations.T("agents.copy"), widgets.Quiet, func() {
			fyne.CurrentApp().Clipboard().SetContent(item.Text)
		}).Tile)
	}
	row.Add(widgets.NewIconButton(p, pending.RemoveLabel, widgets.Cross, widgets.Quiet, func() {
		f.env.Send(pending.Remove, f.report)
	}).Tile)
	return row
}
