package window

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/widgets"
)

const asChanges = "changes"

// forTouch arranges the header for one column: a way back, the three views, and a menu for the rest.
func (h *header) forTouch(rename widgets.Button, look func(way string)) {
	p := h.palette
	choices := []widgets.Choice{{Value: asTimeline}, {Value: asChanges}, {Value: asTerminal}}
	for i := range choices {
		choices[i].Label = translations.T("way." + choices[i].Value)
	}
	h.views = widgets.NewChoices(p, choices, func(view string) {
		if view != asChanges {
			look(view)
		} else if !h.swapped {
			h.changes.OnTapped()
		}
	})
	back := widgets.NewIconButton(p, translations.T("card.back"), widgets.Left, widgets.Quiet, func() { h.open(Place{}) })
	more := widgets.NewIconButton(p, translations.T("phone.more"), widgets.Dots, widgets.Quiet, func() {
		buttons := []widgets.Button{h.carry.handOff, h.carry.urgent, h.carry.review}
		if h.hosted.content.Visible() {
			buttons = append(buttons, h.hosted.link, h.hosted.end, h.hosted.remove)
		}
		h.showMenu(append(buttons, rename, h.mute, h.unmute))
	})
	h.top.Objects = []fyne.CanvasObject{
		back.Tile,
		h.chip,
		widgets.Grow(widgets.Pad(0, 4, widgets.Column(2, h.title, h.where))),
		h.resume.Tile,
		h.stop.Tile,
		more.Tile,
	}
	h.carry.content.Objects = []fyne.CanvasObject{h.carry.content.Objects[0], h.carry.findings.Tile}
	h.content.Objects = []fyne.CanvasObject{
		h.top,
		widgets.Pad(0, 8, widgets.Column(6, h.views.Container, h.stateRow, h.evidence, h.carry.content)),
	}
}

func (h *header) drawForTouch(s *core.Session) {
	widgets.ShowIf(s.Live() && s.Hosting.Terminal != "", h.views.Objects[2])
	widgets.ShowIf(len(s.Relations) > 0 && !h.compact, h.carry.content)
	widgets.ShowIf(s.State == core.Done && !h.compact, h.evidence)
	h.views.Set(h.way)
	if h.swapped {
		h.views.Set(asChanges)
	}
	widgets.Arrange(h.views.Container)
}

func (h *header) showMenu(buttons []widgets.Button) {
	p := h.palette
	menu := widgets.Column(0)
	for _, button := range buttons {
		if button.Visible() {
			label := widgets.Row(0, widgets.NewText(button.Name, widgets.Body, p.Text))
			tile := widgets.NewTile(p, widgets.Pad(0, 8, label), func() {
				h.dialogs.Close()
				button.Tapped(nil)
			})
			tile.Name = button.Name
			menu.Add(tile)
		}
	}
	about := widgets.Prose(h.about.String()+"\n"+h.usage.String(), widgets.Detail, p.Dim, h.dialogs.Width())
	h.dialogs.Tell(h.title.String(), widgets.Column(8, about, menu))
}
