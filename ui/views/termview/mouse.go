package termview

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	doubleClick = 400 * time.Millisecond
	wheelLines  = 3
	// A wheel's notch scrolls this far. A touchpad comes in smaller steps.
	notch = 10
)

// Dragging selects, whatever the program wants, unless Ctrl is held. Clicks and the wheel are the program's.
type pointer struct {
	selection       span
	anchor          uv.Position
	held, forwarded bool
	clickedAt       time.Time
	wheel           float32
}

var buttons = map[desktop.MouseButton]uv.MouseButton{
	desktop.MouseButtonPrimary:   uv.MouseLeft,
	desktop.MouseButtonTertiary:  uv.MouseMiddle,
	desktop.MouseButtonSecondary: uv.MouseRight,
}

func (v *View) cellUnder(at fyne.Position) uv.Position {
	if len(v.shown.rows) == 0 {
		return uv.Position{}
	}
	x := int((at.X-v.Margin)*v.density) / v.picture.cell.X
	y := int((at.Y-v.Margin)*v.density) / v.picture.cell.Y
	return uv.Pos(min(max(x, 0), len(v.shown.rows[0])-1), min(max(y, 0), len(v.shown.rows)-1))
}

func (v *View) mouseAt(at fyne.Position, button uv.MouseButton) uv.Mouse {
	cell := v.cellUnder(at)
	return uv.Mouse{X: cell.X, Y: cell.Y, Button: button}
}

// report tells the program, and says whether it listens.
func (v *View) report(events ...uv.MouseEvent) bool {
	if v.resized == nil ||
		!v.screen.InMode(ansi.ModeMouseX10, ansi.ModeMouseNormal, ansi.ModeMouseButtonEvent, ansi.ModeMouseAnyEvent) {
		return false
	}
	for _, event := range events {
		v.screen.With(func(e *vt.Emulator) { e.SendMouse(event) })
	}
	v.pointedAt = v.loop.Now()
	if v.nextFrame.Pending() {
		v.drawDue() // so that the answer does not wait for it
	}
	return true
}

// MouseDown implements [desktop.Mouseable].
func (v *View) MouseDown(e *desktop.MouseEvent) {
	widgets.Focus(v)
	at := v.cellUnder(e.Position)
	now := v.loop.Now()
	v.selection = span{}
	v.held = e.Button == desktop.MouseButtonPrimary
	if v.held && at == v.anchor && now.Sub(v.clickedAt) < doubleClick {
		v.selection = v.shown.wordAt(at)
	}
	v.anchor = at
	v.clickedAt = now
	v.forwarded = e.Modifier&fyne.KeyModifierControl != 0 &&
		v.report(uv.MouseClickEvent(v.mouseAt(e.Position, buttons[e.Button])))
	v.draw()
}

// MouseUp implements [desktop.Mouseable].
func (v *View) MouseUp(e *desktop.MouseEvent) {
	mouse := v.mouseAt(e.Position, buttons[e.Button])
	if v.forwarded {
		v.report(uv.MouseReleaseEvent(mouse))
	} else if v.selection == (span{}) && v.cellUnder(e.Position) == v.anchor {
		v.report(uv.MouseClickEvent(mouse), uv.MouseReleaseEvent(mouse))
	}
	v.held = false
	v.forwarded = false
}

// Dragged implements [fyne.Draggable].
func (v *View) Dragged(e *fyne.DragEvent) {
	switch at := v.cellUnder(e.Position); {
	case theme.Touch:
		v.Scrolled(&fyne.ScrollEvent{PointEvent: e.PointEvent, Scrolled: fyne.Delta{DY: e.Dragged.DY / 4}})
	case v.forwarded:
		if v.screen.InMode(ansi.ModeMouseButtonEvent, ansi.ModeMouseAnyEvent) {
			v.report(uv.MouseMotionEvent(v.mouseAt(e.Position, uv.MouseLeft)))
		}
	case !v.held || at == v.anchor && v.selection == span{}:
	case earlier(at, v.anchor):
		v.selection = span{at, v.anchor.Add(uv.Pos(1, 0))}
	default:
		v.selection = span{v.anchor, at.Add(uv.Pos(1, 0))}
	}
	v.draw()
}

// DragEnd implements [fyne.Draggable].
func (v *View) DragEnd() { v.loop.After(0, func() { v.held = false }) }

// Scrolled implements [fyne.Scrollable].
func (v *View) Scrolled(e *fyne.ScrollEvent) {
	v.wheel += e.Scrolled.DY
	if max(v.wheel, -v.wheel) < notch {
		return
	}
	button := uv.MouseWheelUp
	lines := wheelLines
	if v.wheel < 0 {
		button = uv.MouseWheelDown
		lines = -wheelLines
	}
	v.wheel = 0
	if !v.report(uv.MouseWheelEvent(v.mouseAt(e.Position, button))) {
		v.scrollBack(lines)
	}
}

func (v *View) scrollBack(lines int) {
	v.back = max(v.back+lines, 0)
	v.draw()
}

// Cursor implements [desktop.Cursorable].
func (*View) Cursor() desktop.Cursor { return desktop.TextCursor }
