package history

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

// labelWidth is the most that a chosen value takes of its button, so that all the buttons fit in a narrow window.
const labelWidth = 84

// filters are the buttons that narrow the list. Each opens a menu, and names what has been chosen in it.
type filters struct {
	host    Host
	content *fyne.Container
	buttons []*filterButton
	cross   widgets.Button
	// changed is called when the user has chosen something, and resized when the buttons need other room.
	changed, resized func()

	filter   present.PastFilter
	kinds    []core.Session
	machines []core.Machine
	fetch    widgets.Fetch[[]core.Session]
}

type filterButton struct {
	*widgets.Tile
	label *widgets.Text
}

func newFilters(host Host, changed func()) *filters {
	p := host.Palette
	f := &filters{host: host, content: widgets.Row(4), changed: changed}
	for i, menu := range f.menus() {
		button := &filterButton{label: widgets.NewText(menu.Name, widgets.Body, p.Dim).Whole().AtMost(labelWidth)}
		row := widgets.Row(4, button.label, widgets.NewIcon(widgets.Down, p.Faint))
		button.Tile = widgets.NewTile(p, widgets.AtLeast(0, widgets.ButtonHeight, widgets.Pad(0, 8, row)), func() {
			f.showMenu(f.menus()[i], widgets.AreaOf(button.Tile))
		})
		button.Name = menu.Name
		f.buttons = append(f.buttons, button)
		f.content.Add(button.Tile)
	}
	f.cross = widgets.NewIconButton(p, translations.T("list.showAll"), widgets.Cross, widgets.Quiet, f.clear)
	f.content.Add(f.cross.Tile)
	return f
}

func (f *filters) menus() []present.PastMenu { return f.filter.Menus(f.kinds, f.machines) }

// load fetches what there is to choose from.
func (f *filters) load(machines []core.Machine) {
	f.machines = machines
	f.draw()
	f.fetch.Ask(f.host.Env, core.HistoryKinds{}, func(kinds []core.Session, err error) {
		if err == nil { // or the earlier choices stay
			f.kinds = kinds
			f.draw()
		}
	})
}

func (f *filters) draw() {
	p := f.host.Palette
	for i, menu := range f.menus() {
		button := f.buttons[i]
		chosen := menu.Chosen(f.filter)
		if chosen > 0 {
			button.label.Set(menu.Choices[chosen].Label, p.Text)
		} else {
			button.label.Set(menu.Name, p.Dim)
		}
		button.Select(chosen > 0)
		widgets.ShowIf(len(menu.Choices) > 1, button.Tile)
	}
	widgets.ShowIf(f.filter != present.PastFilter{}, f.cross.Tile)
	f.resized()
	widgets.Arrange(f.content)
}

func (f *filters) showMenu(menu present.PastMenu, anchor widgets.Area) {
	var commands []widgets.Command
	chosen := menu.Chosen(f.filter)
	for i, choice := range menu.Choices {
		run := func() { f.set(choice.Filter) }
		commands = append(commands, widgets.Command{Label: choice.Label, Checked: i == chosen, Run: run})
	}
	widgets.ShowMenu(f.host.Palette, f.host.Canvas, anchor, commands)
}

func (f *filters) set(filter present.PastFilter) {
	f.filter = filter
	f.draw()
	f.changed()
}

func (f *filters) clear() { f.set(present.PastFilter{}) }
