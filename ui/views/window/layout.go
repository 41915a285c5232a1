package window

import (
	"fyne.io/fyne/v2"

	"skerry/ui/views/sessionlist"
	"skerry/ui/widgets"
)

// Sizes of the window and its panes, in points.
const (
	LeastWidth  = 720
	LeastHeight = 480

	railWidth           = 48
	leastListWidth      = 240
	mostListWidth       = 480
	leastPaneWidth      = 360 // of the conversation, and of the changes
	leastPageWidth      = 740 // of any other page, before the list folds away by itself
	leastNarrowerWidth  = 480 // of the conversation, where it has the window to itself
	defaultListWidth    = 300
	defaultChangesShare = 0.46
)

// A Pane is one of the two that can fill the window.
type Pane string

// The panes.
const (
	ConversationPane Pane = "conversation"
	ChangesPane      Pane = "changes"
)

// A Layout is how the user has arranged the window. The desktop stores it as JSON.
type Layout struct {
	Width  float32 `json:"width"`
	Height float32 `json:"height"`
	// Zoom is the size of everything, in percent.
	Zoom int `json:"zoom"`

	ListWidth     float32 `json:"list_width"`
	ChangesShare  float32 `json:"changes_share"` // of the room beside the list
	ListFolded    bool    `json:"list_folded,omitempty"`
	ChangesFolded bool    `json:"changes_folded,omitempty"`
	Filled        Pane    `json:"filled,omitempty"`
	SideBySide    bool    `json:"side_by_side,omitempty"` // for diffs, where there is room
	sessionlist.Grouping
}

// DefaultLayout gives the layout of a new installation.
func DefaultLayout() *Layout {
	return &Layout{Width: 1280, Height: 800, Zoom: 100, ListWidth: defaultListWidth, ChangesShare: defaultChangesShare}
}

// A split lays out two panes side by side, and the divider between them. A hidden pane leaves all to the other.
type split struct {
	// firstWidth gives the first pane's width. It may also show or hide the panes and the divider.
	firstWidth func(whole fyne.Size) float32
}

func (split) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (s split) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if size.IsZero() {
		return
	}
	first, second := objects[0], objects[1]
	width := float32(int(s.firstWidth(size)))
	if !first.Visible() {
		width = 0
	} else if !second.Visible() {
		width = size.Width
	}
	if first.Visible() {
		widgets.Place(first, fyne.Position{}, fyne.NewSize(width, size.Height))
	}
	if second.Visible() {
		widgets.Place(second, fyne.NewPos(width, 0), size.SubtractWidthHeight(width, 0))
	}
	objects[2].(*widgets.Divider).PlaceAt(width, size.Height)
}

// clamp gives the nearest width within limits. Where they conflict, the lower one holds.
func clamp(width, least, most float32) float32 { return max(min(width, most), least) }
