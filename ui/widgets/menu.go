package widgets

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"skerry/ui/widgets/theme"
)

const (
	menuWidth     = 200 // at least
	menuLabelMost = 360
	menuRowHeight = 28
	menuGapHeight = 9
)

// A Command is something that the user can do from a menu or from the command palette.
type Command struct {
	Label string
	// Keys is the shortcut that does the same, as it is shown.
	Keys    string
	Checked bool
	Risky   bool // shown in the colour of a risk
	// Run is nil for a heading. The zero Command is a gap between groups.
	Run func()
}

// ShowMenu opens a menu beside an area of a window. The arrows move in it, Enter runs a command, and Esc closes it.
func ShowMenu(p *theme.Palette, surface fyne.Canvas, anchor Area, commands []Command) *Popup {
	m := &menu{palette: p, canvas: surface, commands: tidyGaps(commands)}
	m.list = NewList(0, 0, m.buildRow)
	size := fyne.NewSize(menuWidth, 0)
	for i, command := range m.commands {
		key := RowKey{Kind: "command", ID: fmt.Sprint(i)}
		height := m.rowHeight()
		if command.Label == "" {
			key.Kind = "gap"
			height = menuGapHeight
		}
		m.keys = append(m.keys, key)
		width := min(Body.Width(command.Label), menuLabelMost) + Detail.Width(command.Keys) + 72
		size = fyne.NewSize(max(size.Width, width), size.Height+height)
	}
	m.popup = ShowPopup(p, surface, anchor, AtLeast(size.Width, size.Height, m.list.Content))
	m.list.Set(m.keys)
	if !theme.Touch { // on a phone, any focus brings up the keyboard
		m.step(-1, 1)
	}
	return m.popup
}

// tidyGaps leaves out the gaps that separate nothing.
func tidyGaps(commands []Command) (tidy []Command) {
	gapDue := false
	for _, command := range commands {
		if command.Label == "" {
			gapDue = len(tidy) > 0
			continue
		}
		if gapDue {
			tidy = append(tidy, Command{})
		}
		gapDue = false
		tidy = append(tidy, command)
	}
	return tidy
}

type menu struct {
	palette  *theme.Palette
	canvas   fyne.Canvas
	popup    *Popup
	list     *List
	commands []Command
	keys     []RowKey
}

func (*menu) rowHeight() float32 {
	if theme.Touch {
		return theme.TouchTarget
	}
	return menuRowHeight
}

func (m *menu) buildRow(key RowKey) ListRow {
	p := m.palette
	at := slices.Index(m.keys, key)
	command := m.commands[at]
	if command.Label == "" {
		return ListRow{Object: Pad(4, 8, AtLeast(0, 1, canvas.NewRectangle(p.Raised)))}
	}
	if command.Run == nil {
		heading := Row(0, NewText(command.Label, Caption, p.Dim))
		return ListRow{Object: AtLeast(0, m.rowHeight(), Pad(0, 8, heading))}
	}
	ink := p.Text
	if command.Risky {
		ink = p.Coral
	}
	row := Row(8, Grow(NewText(command.Label, Body, ink)), NewText(command.Keys, Detail, p.Dim).Whole())
	if command.Checked {
		row.Add(NewIcon(Tick, p.Text))
	}
	tile := NewTile(p, AtLeast(0, m.rowHeight(), Pad(0, 8, row)), func() {
		m.popup.Close()
		command.Run()
	})
	tile.Name = command.Label
	tile.Once = true // the key that opened the menu may still be down
	tile.OnKey = func(name fyne.KeyName) bool { return m.key(at, name) }
	return ListRow{Object: tile}
}

func (m *menu) key(at int, name fyne.KeyName) (taken bool) {
	switch name {
	case fyne.KeyDown:
		m.step(at, 1)
	case fyne.KeyUp:
		m.step(at, -1)
	case fyne.KeyHome:
		m.step(-1, 1)
	case fyne.KeyEnd:
		m.step(len(m.commands), -1)
	case fyne.KeyEscape:
		m.popup.Close()
	default:
		return len(name) == 1 && m.goToLetter(at, string(name))
	}
	return true
}

// step gives the keyboard to the next command in a direction. It goes round at the ends.
func (m *menu) step(from, direction int) {
	m.find(from, direction, func(Command) bool { return true })
}

func (m *menu) goToLetter(from int, letter string) bool {
	return m.find(from, 1, func(c Command) bool { return strings.HasPrefix(strings.ToUpper(c.Label), letter) })
}

func (m *menu) find(from, direction int, matches func(Command) bool) bool {
	count := len(m.commands)
	for distance := 1; distance <= count; distance++ {
		at := (from + distance*direction + count) % count
		if m.commands[at].Run == nil || !matches(m.commands[at]) {
			continue
		}
		if tile, built := m.list.Reveal(m.keys[at]).(*Tile); built {
			m.canvas.Focus(tile)
		}
		return true
	}
	return false
}
