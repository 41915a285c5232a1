package widgets

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/ui/widgets/theme"
)

// Weight says how much a button stands out.
type Weight int

// The weights.
const (
	Ordinary Weight = iota
	Primary
	Quiet
)

// ButtonHeight is the height of every button.
const ButtonHeight = 32

// A Button is a tile with a word or an icon.
type Button struct {
	*Tile
	weight  Weight
	action  func()
	recolor func(color.NRGBA)
}

// NewButton makes a button with a label.
func NewButton(p *theme.Palette, label string, weight Weight, action func()) Button {
	face := Strong
	if weight == Quiet {
		face = Body
	}
	text := NewText(label, face, p.Text).Whole()
	content := AtLeast(72, ButtonHeight, container.NewCenter(Pad(0, 12, text)))
	return newButton(p, label, content, weight, action, func(c color.NRGBA) { text.Set(label, c) })
}

// NewShortcutButton makes a button that also names its shortcut, if it has one.
func NewShortcutButton(p *theme.Palette, label, shortcut string, weight Weight, action func()) Button {
	if shortcut == "" {
		return NewButton(p, label, weight, action)
	}
	text := NewText(label, Strong, p.Text).Whole()
	keys := NewText(shortcut, Detail, p.Dim).Whole().AtMost(72)
	least := float32(132)
	if len(shortcut) == 1 {
		least = 72
	}
	content := AtLeast(least, ButtonHeight, container.NewCenter(Pad(0, 10, Row(6, text, keys))))
	return newButton(p, label, content, weight, action, func(c color.NRGBA) {
		text.Set(label, c)
		keys.Set(shortcut, theme.Mix(c, p.Faint, 0.6))
	})
}

// NewSwitch makes a labelled check box, which calls changed each time that it is pressed.
func NewSwitch(p *theme.Palette, label string, on bool, changed func(on bool)) *Tile {
	mark := NewIcon(Box, p.Dim)
	text := NewText(label, Body, p.Dim).Whole()
	draw := func() {
		shape := Box
		ink := p.Dim
		if on {
			shape = TickedBox
			ink = p.Text
		}
		mark.Set(shape, ink)
		text.Set(label, ink)
	}
	tile := NewTile(p, Pad(6, 6, Row(8, mark, text)), func() {
		on = !on
		draw()
		changed(on)
	})
	tile.Name = label
	draw()
	return tile
}

// NewIconButton makes a button with an icon; name says what it does.
func NewIconButton(p *theme.Palette, name string, shape Shape, weight Weight, action func()) Button {
	icon := NewIcon(shape, p.Text)
	content := AtLeast(28, ButtonHeight, container.NewCenter(icon))
	button := newButton(p, name, content, weight, action, func(c color.NRGBA) { icon.Set(shape, c) })
	button.Tip = name
	return button
}

// NewIconTile makes a quiet icon that can be pressed, for a row that is lower than a button.
func NewIconTile(p *theme.Palette, name string, shape Shape, action func()) *Tile {
	tile := NewTile(p, container.NewCenter(Pad(3, 5, NewIcon(shape, p.Dim))), action)
	tile.Name = name
	tile.Tip = name
	return tile
}

func newButton(
	p *theme.Palette,
	name string,
	content fyne.CanvasObject,
	weight Weight,
	action func(),
	recolor func(color.NRGBA),
) Button {
	b := Button{Tile: NewTile(p, content, nil), weight: weight, action: action, recolor: recolor}
	b.Name = name
	b.Enable(true)
	return b
}

// Enable turns the button on or off.
func (b Button) Enable(on bool) {
	p := b.palette
	rest := p.Raised
	hover := p.Hover
	ink := p.Text
	switch {
	case b.weight == Quiet:
		rest = color.NRGBA{}
		hover = p.Raised
		ink = p.Dim
	case b.weight == Primary && on:
		rest = p.Text
		hover = theme.Mix(p.Text, p.Background, 0.12)
		ink = p.Background
	}
	b.OnTapped = b.action
	if !on {
		b.OnTapped = nil
		hover = rest
		ink = p.Faint
	}
	b.SetTones(rest, hover)
	b.recolor(ink)
}

// A Choice is one option of a [Choices].
type Choice struct{ Value, Label string }

// Choices shows a few options side by side, of which one is chosen.
type Choices struct {
	*fyne.Container
	palette *theme.Palette
	options []Choice
	tiles   []*Tile
	labels  []*Text
}

// NewChoices makes the options. Pressing one only calls choose; the mark moves with [Choices.Set].
func NewChoices(p *theme.Palette, options []Choice, choose func(value string)) *Choices {
	c := &Choices{Container: Row(4), palette: p, options: options}
	padding := float32(12)
	if theme.Touch {
		padding = 7
	}
	for _, option := range options {
		label := NewText(option.Label, Body, p.Dim).Whole()
		tile := NewTile(p, Pad(6, padding, Row(0, label)), func() { choose(option.Value) })
		tile.Name = option.Label
		c.tiles = append(c.tiles, tile)
		c.labels = append(c.labels, label)
		c.Add(tile)
	}
	return c
}

// Offer shows only the options with these values.
func (c *Choices) Offer(values ...string) {
	for i, option := range c.options {
		ShowIf(slices.Contains(values, option.Value), c.tiles[i])
	}
	Arrange(c.Container)
}

// Set marks the chosen option.
func (c *Choices) Set(value string) {
	for i, option := range c.options {
		ink := c.palette.Dim
		if option.Value == value {
			ink = c.palette.Text
		}
		c.tiles[i].Select(option.Value == value)
		c.labels[i].Set(option.Label, ink)
	}
}
