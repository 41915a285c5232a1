package widgets

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/ui/widgets/theme"
)

// TipTime is how long the pointer has to rest on a tile before its tip is shown.
const TipTime = 500 * time.Millisecond

const tipWidth = 420

// Tips shows the tips of a window's tiles. It is a layer of the window's content, because an overlay would take
// the pointer away from the tile.
type Tips struct {
	// Layer goes on top of everything else in the window.
	Layer *fyne.Container

	loop    Loop
	canvas  fyne.Canvas
	palette *theme.Palette
	alarm   Alarm
}

// tipsByCanvas is used only on the loop.
var tipsByCanvas = map[fyne.Canvas]*Tips{}

// NewTips makes the tips of a window, in place of any that it had.
func NewTips(loop Loop, p *theme.Palette, canvas fyne.Canvas) *Tips {
	tips := &Tips{Layer: container.NewWithoutLayout(), loop: loop, canvas: canvas, palette: p}
	tipsByCanvas[canvas] = tips
	return tips
}

// tipsOver gives the tips of an object's window, or nil.
func tipsOver(object fyne.CanvasObject) *Tips { return tipsByCanvas[canvasOf(object)] }

func (t *Tips) showSoon(tile *Tile) {
	if t != nil {
		t.alarm.Set(t.loop, TipTime, func() { t.show(tile) })
	}
}

func (t *Tips) show(tile *Tile) {
	if t.canvas.Overlays().Top() != nil || !tile.Visible() {
		return
	}
	text := NewText(tile.Tip, Detail, t.palette.Background).Whole().AtMost(tipWidth)
	tip := Panel(t.palette.Text, 6, Pad(4, 8, text))
	tip.Resize(tip.MinSize())
	anchor := AreaOf(tile)
	anchor.At.X += (anchor.Size.Width - tip.Size().Width) / 2
	tip.Move(beside(anchor, tip.Size(), t.canvas.Size()))
	Fill(t.Layer, tip)
}

func (t *Tips) hide() {
	if t == nil {
		return
	}
	t.alarm.Stop()
	if len(t.Layer.Objects) > 0 {
		Fill(t.Layer)
	}
}
