package window

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const mostQueued = 3

// pendingList shows a session's messages and files that have not arrived yet.
type pendingList struct {
	*frame
	content   *fyne.Container
	shown     []core.OutboxItem
	shownMost int
}

func newPendingList(f *frame) *pendingList {
	l := &pendingList{frame: f, content: widgets.Column(4)}
	l.content.Hide()
	return l
}

func (l *pendingList) draw(session string) {
	pending := slices.DeleteFunc(slices.Clone(l.outbox), func(item core.OutboxItem) bool {
		return item.Session != session || item.State == core.Delivered
	})
	most := mostQueued
	switch asks := l.snapshot.Asks(session); {
	case asks && l.short() && !theme.Touch: // the request needs the room
		most = 0
	case asks || l.short():
		most = 1
	}
	if reflect.DeepEqual(pending, l.shown) && most == l.shownMost {
		return
	}
	if len(pending) != len(l.shown) {
		widgets.HoldTaps(l.canvas)
	}
	l.shown = pending
	l.shownMost = most
	var rows []fyne.CanvasObject
	for _, item := range pending[:min(len(pending), most)] {
		rows = append(rows, l.outboxRow(item, ""))
	}
	if more := len(pending) - most; more > 0 && theme.Touch { // a phone has no Context tab
		rows = []fyne.CanvasObject{l.scrolling(pending, widgets.Column(4, rows...).MinSize().Height)}
	} else if more > 0 {
		text := translations.T("composer.more", "N", more)
		if most == 0 {
			text = translations.T("composer.waiting", "N", more)
		}
		rows = append(rows, widgets.NewText(text, widgets.Detail, l.palette.Dim))
	}
	widgets.ShowIf(len(rows) > 0, l.content)
	widgets.Fill(l.content, rows...)
}

// scrolling lists all the items, in a little more than the height of those that have room.
func (l *pendingList) scrolling(pending []core.OutboxItem, height float32) fyne.CanvasObject {
	const peek = 24 // of the next row, which shows that there are more
	all := widgets.Column(4)
	for _, item := range pending {
		all.Add(l.outboxRow(item, ""))
	}
	return widgets.AtLeast(0, height+peek, container.NewVScroll(all))
}
