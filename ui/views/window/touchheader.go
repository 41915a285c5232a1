package window

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/translations"
	"skerry/ui/widgets"
)

// forTouch arranges the header for one column, with a way back.
func (h *header) forTouch() {
	back := widgets.NewIconButton(h.palette, translations.T("card.back"), widgets.Left, widgets.Quiet, func() {
		h.open(Place{})
	})
	h.top.Objects = []fyne.CanvasObject{
		back.Tile,
		h.chip,
		widgets.Grow(widgets.Pad(0, 4, widgets.Column(2, h.title, h.place))),
		h.main,
		h.more.Tile,
	}
	h.waysScroll = container.NewHScroll(h.ways.Container)
	h.strip = widgets.Pad(0, 8, widgets.Column(4, h.waysScroll, h.relation))
	h.content.Objects = []fyne.CanvasObject{h.top, h.strip, h.facts}
}

func (h *header) showTouchMenu() {
	widgets.ShowMenu(h.palette, h.canvas, widgets.AreaOf(h.more.Tile), withoutKeys(h.commands()))
}

func withoutKeys(commands []widgets.Command) []widgets.Command {
	for i := range commands {
		commands[i].Keys = ""
	}
	return commands
}
