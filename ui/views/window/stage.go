package window

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	// A question takes at most cardShare of the height, unless that is less than leastCardRoom.
	cardShare     = 0.62
	leastCardRoom = 330
	// leastConversation is the height below which the conversation is not worth showing.
	leastConversation = 40
	cardGap           = 4
)

// A stage is the layout of the room between a session's header and its field. It holds the conversation, the card
// below that, and the field's suggestions over both.
type stage struct{ detail *detail }

// MinSize is nothing, so that no card can push the field out of the window.
func (stage) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (s stage) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if size.IsZero() {
		return
	}
	conversation, suggestions := objects[0], objects[2]
	d := s.detail
	side := sideInset(size.Width)
	width := size.Width - 2*side
	left := size.Height
	if d.card != nil {
		height := s.fitCard(fyne.NewSize(width, size.Height-2*cardGap))
		left -= height + 2*cardGap
		widgets.Place(d.asking, fyne.NewPos(side, left+cardGap), fyne.NewSize(width, height))
	}
	widgets.ShowIf(left >= leastConversation, conversation)
	if conversation.Visible() {
		widgets.Place(conversation, fyne.Position{}, fyne.NewSize(size.Width, left))
	}
	if suggestions.Visible() {
		height := min(suggestions.MinSize().Height, size.Height)
		widgets.Place(suggestions, fyne.NewPos(side, size.Height-height), fyne.NewSize(width, height))
	}
}

// fitCard gives the card its room, and returns the height of its panel.
func (s stage) fitCard(room fyne.Size) float32 {
	d := s.detail
	most := room.Height // a call has only a few rows, and its risks matter more than the conversation
	switch {
	case d.card.Request().Kind == core.QuestionKind:
		most = min(max(float32(int(room.Height*cardShare)), leastCardRoom), room.Height-leastConversation)
	case d.showsPlan() && d.planLowered:
		most = float32(int(room.Height / 2))
	}
	d.card.Fit(fyne.NewSize(room.Width, most).SubtractWidthHeight(2*cardMargin, 2*cardMargin), d.maxCardRows())
	if d.showsPlan() {
		return most
	}
	return min(d.asking.MinSize().Height, room.Height)
}

// sideInset gives the room beside the card and the field, of which a narrow pane has less to spare.
func sideInset(width float32) float32 {
	if theme.Touch || width < leastNarrowerWidth {
		return 8
	}
	return margin
}
