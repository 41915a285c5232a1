package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/widgets/theme"
)

// A Tile is anything that can be pressed, with the pointer or from the keyboard.
type Tile struct {
	widget.BaseWidget
	// Name says what pressing the tile does, for a tile whose content is not a word.
	Name      string
	OnTapped  func()
	OnFocused func()
	// OnKey sees keys first, and reports whether it took one.
	OnKey func(fyne.KeyName) bool
	// OnMenu, if set, is called for a right click, with the pointer's position in the window.
	OnMenu func(at fyne.Position)
	// OnPointer, if set, is called whenever the pointer moves over the tile.
	OnPointer func()
	// Tip is shown when the pointer rests on the tile, in a window that has [Tips].
	Tip string
	// Held are the modifier keys that were down at the latest click.
	Held fyne.KeyModifier
	// Once keeps a key that is held down from pressing the tile.
	Once bool
	KeyWatch

	palette             *theme.Palette
	ground              *ground
	content             fyne.CanvasObject
	restTone, hoverTone color.NRGBA
	hovered, focused    bool
	passedOver          bool // by the Tab key
}

// NewTile makes content pressable. It has no tone of its own until the pointer is over it.
func NewTile(p *theme.Palette, content fyne.CanvasObject, tapped func()) *Tile {
	t := &Tile{OnTapped: tapped, palette: p, content: content, ground: newGround(color.NRGBA{}, 8)}
	t.ExtendBaseWidget(t)
	t.SetTones(color.NRGBA{}, p.Raised)
	return t
}

// SetTones sets the tile's colour at rest and under the pointer.
func (t *Tile) SetTones(rest, hover color.NRGBA) {
	t.restTone = rest
	t.hoverTone = hover
	t.paint()
}

// Select shows whether the tile is the chosen one among others.
func (t *Tile) Select(chosen bool) {
	if chosen {
		t.SetTones(t.palette.Raised, t.palette.Raised)
	} else {
		t.SetTones(color.NRGBA{}, theme.Mix(t.palette.Panel, t.palette.Raised, 0.5))
	}
}

// Disable implements [fyne.Disableable]. It only keeps the keyboard away, as for the rows of a list that takes keys
// as a whole. Clicks still work.
func (t *Tile) Disable() { t.passedOver = true }

// Enable implements [fyne.Disableable].
func (t *Tile) Enable() { t.passedOver = false }

// Disabled implements [fyne.Disableable].
func (t *Tile) Disabled() bool { return t.passedOver }

// ShowRing draws or removes the ring that marks where keys go.
func (t *Tile) ShowRing(shown bool) {
	t.focused = shown
	t.paint()
}

func (t *Tile) paint() {
	fill := t.restTone
	ring := color.NRGBA{}
	if t.hovered {
		fill = t.hoverTone
	}
	if t.focused {
		ring = t.palette.Dim
	}
	t.ground.set(fill, ring)
}

// CreateRenderer implements [fyne.Widget].
func (t *Tile) CreateRenderer() fyne.WidgetRenderer {
	layers := Stack(t.ground.Raster, t.content)
	if theme.Touch {
		layers = AtLeast(theme.TouchTarget, theme.TouchTarget, layers)
	}
	return widget.NewSimpleRenderer(layers)
}

// Tapped implements [fyne.Tappable].
func (t *Tile) Tapped(*fyne.PointEvent) {
	if t.OnTapped != nil && !holdsTaps(canvasOf(t)) {
		t.OnTapped()
	}
}

// TappedSecondary implements [fyne.SecondaryTappable].
func (t *Tile) TappedSecondary(event *fyne.PointEvent) {
	if t.OnMenu != nil {
		t.OnMenu(event.AbsolutePosition)
	}
}

// MouseDown implements [desktop.Mouseable].
func (t *Tile) MouseDown(event *desktop.MouseEvent) {
	t.Held = event.Modifier
	tipsOver(t).hide()
}

// MouseUp implements [desktop.Mouseable].
func (*Tile) MouseUp(*desktop.MouseEvent) {}

// Cursor implements [desktop.Cursorable].
func (*Tile) Cursor() desktop.Cursor { return desktop.PointerCursor }

// MouseIn implements [desktop.Hoverable].
func (t *Tile) MouseIn(*desktop.MouseEvent) {
	t.hovered = true
	t.paint()
	t.MouseMoved(nil)
	if t.Tip != "" {
		tipsOver(t).showSoon(t)
	}
}

// MouseMoved implements [desktop.Hoverable].
func (t *Tile) MouseMoved(*desktop.MouseEvent) {
	if t.OnPointer != nil {
		t.OnPointer()
	}
}

// MouseOut implements [desktop.Hoverable].
func (t *Tile) MouseOut() {
	t.hovered = false
	t.paint()
	tipsOver(t).hide()
}

// FocusGained implements [fyne.Focusable].
func (t *Tile) FocusGained() {
	t.ShowRing(true)
	if t.OnFocused != nil {
		t.OnFocused()
	}
}

// FocusLost implements [fyne.Focusable].
func (t *Tile) FocusLost() { t.ShowRing(false) }

// Focused reports whether keys go to the tile.
func (t *Tile) Focused() bool { return t.focused }

// KeyDown implements [desktop.Keyable].
func (t *Tile) KeyDown(key *fyne.KeyEvent) { t.NoteDown(key) }

// KeyUp implements [desktop.Keyable].
func (*Tile) KeyUp(*fyne.KeyEvent) {}

// TypedRune implements [fyne.Focusable].
func (*Tile) TypedRune(rune) {}

// TypedKey implements [fyne.Focusable].
func (t *Tile) TypedKey(key *fyne.KeyEvent) {
	t.NoteTyped(key)
	if t.OnKey != nil && t.OnKey(key.Name) {
		return
	}
	switch key.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		if !t.Once || !t.Repeated() {
			t.Tapped(nil)
		}
	case fyne.KeyEscape:
		PassKey(t, key)
	default:
	}
}
