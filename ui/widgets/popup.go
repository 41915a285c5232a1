package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/widgets/theme"
)

// popupGap is the room between a popup and what it belongs to, and between a popup and the window's edge.
const popupGap = 4

// An Area is a part of a window.
type Area struct {
	At   fyne.Position
	Size fyne.Size
}

// AreaOf gives the part of its window that an object covers.
func AreaOf(object fyne.CanvasObject) Area {
	return Area{At: fyne.CurrentApp().Driver().AbsolutePositionForObject(object), Size: object.Size()}
}

// beside places something below an area or, where it does not fit there, above. It stays inside the window.
func beside(anchor Area, size, window fyne.Size) fyne.Position {
	x := min(anchor.At.X, window.Width-size.Width-popupGap)
	y := anchor.At.Y + anchor.Size.Height + popupGap
	if y+size.Height > window.Height-popupGap {
		y = anchor.At.Y - size.Height - popupGap
	}
	return fyne.NewPos(float32(int(max(x, popupGap))), float32(int(max(y, popupGap))))
}

// A Popup is a small panel over a window, which moves nothing below it. A click beside it closes it.
type Popup struct {
	widget.BaseWidget
	// OnClosed, if set, is called once the popup has gone.
	OnClosed func()

	canvas fyne.Canvas
	anchor Area
	panel  *fyne.Container
	layers *fyne.Container
	closed bool
}

// ShowPopup shows content beside an area, at the size that the content asks for.
func ShowPopup(p *theme.Palette, canvas fyne.Canvas, anchor Area, content fyne.CanvasObject) *Popup {
	popup := &Popup{canvas: canvas, anchor: anchor}
	popup.ExtendBaseWidget(popup)
	inner := Panel(p.Panel, 10, Pad(4, 4, content))
	popup.panel = Panel(theme.Mix(p.Hover, p.Faint, 0.4), 11, Pad(1, 1, inner))
	popup.layers = container.New(popupLayout{popup}, popup.panel)
	tipsByCanvas[canvas].hide()
	canvas.Overlays().Add(popup)
	HoldTaps(canvas)
	at, size := canvas.InteractiveArea()
	Place(popup, at, size)
	return popup
}

// ClosePopup closes the popup that is on top of a window, and reports whether there was one.
func ClosePopup(canvas fyne.Canvas) bool {
	popup, isPopup := canvas.Overlays().Top().(*Popup)
	if isPopup {
		popup.Close()
	}
	return isPopup
}

// Close takes the popup away. The keyboard goes back to where it was.
func (p *Popup) Close() {
	if p.closed {
		return
	}
	p.closed = true
	p.canvas.Overlays().Remove(p)
	HoldTaps(p.canvas)
	if p.OnClosed != nil {
		p.OnClosed()
	}
}

// Rearrange places the popup again, after its content has changed size.
func (p *Popup) Rearrange() { p.layers.Refresh() }

// CreateRenderer implements [fyne.Widget].
func (p *Popup) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.layers) }

// Tapped implements [fyne.Tappable].
func (p *Popup) Tapped(event *fyne.PointEvent) {
	at := event.Position.Subtract(p.panel.Position())
	size := p.panel.Size()
	if at.X < 0 || at.Y < 0 || at.X > size.Width || at.Y > size.Height {
		p.Close()
	}
}

// TappedSecondary implements [fyne.SecondaryTappable].
func (p *Popup) TappedSecondary(event *fyne.PointEvent) { p.Tapped(event) }

type popupLayout struct{ popup *Popup }

func (popupLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l popupLayout) Layout(_ []fyne.CanvasObject, window fyne.Size) {
	panel := l.popup.panel
	size := panel.MinSize().Min(window.SubtractWidthHeight(2*popupGap, 2*popupGap))
	Place(panel, beside(l.popup.anchor, size, window), size)
}
