package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/assets"
	"skerry/translations"
	"skerry/ui/widgets/theme"
)

// DialogWidth is the width of a dialog's content.
const DialogWidth = 480

// A failure's title, button and margins take failRoom of the window's height. Its reason gets at least leastReason.
const (
	failRoom    = 180
	leastReason = 60
)

// On a phone, a dialog is a panel at the bottom of the screen.
const (
	touchMargin = 6  // around the panel
	touchInset  = 16 // inside it
)

// Dialogs shows one dialog at a time over a window. The window takes no input meanwhile.
type Dialogs struct {
	Canvas  fyne.Canvas
	Palette *theme.Palette

	overlay, column, failure *fyne.Container
}

// Open shows content under a title, with Cancel and these buttons below it.
// The keyboard goes to first or, if that is nil, to Cancel.
func (d *Dialogs) Open(title string, content fyne.CanvasObject, first fyne.Focusable, buttons ...fyne.CanvasObject) {
	d.open(title, content, first, NewButton(d.Palette, translations.T("agents.cancel"), Quiet, d.Close), buttons)
}

// Tell shows something that needs no answer.
func (d *Dialogs) Tell(title string, content fyne.CanvasObject) {
	d.open(title, content, nil, NewButton(d.Palette, translations.T("dialog.close"), Ordinary, d.Close), nil)
}

// Fail says why something could not be done.
func (d *Dialogs) Fail(why string) {
	d.Tell(translations.T("dialog.failed"), d.reason(why, widget.MediumImportance, d.Canvas.Size().Height-failRoom))
}

// reason shows why something has failed. It scrolls if it is taller than its room, as a program's output can be.
func (d *Dialogs) reason(why string, importance widget.Importance, room float32) fyne.CanvasObject {
	room = max(room, leastReason)
	text := Paragraph(why, importance)
	text.Resize(fyne.NewSize(d.Width(), room))
	if text.MinSize().Height <= room {
		return text
	}
	return AtLeast(0, room, container.NewVScroll(text))
}

func (d *Dialogs) open(
	title string,
	content fyne.CanvasObject,
	first fyne.Focusable,
	cancel Button,
	buttons []fyne.CanvasObject,
) {
	d.Close()
	p := d.Palette
	d.failure = Column(0)
	d.failure.Hide()
	buttons = append([]fyne.CanvasObject{Space(), cancel.Tile}, buttons...)
	d.column = Column(16, NewText(title, Title, p.Text).AtMost(DialogWidth), content, d.failure, Row(8, buttons...))
	d.overlay = Stack(canvas.NewRectangle(color.NRGBA{A: 0x80}), d.frame(d.column))
	at, size := d.Canvas.InteractiveArea()
	d.Canvas.Overlays().Add(d.overlay)
	HoldTaps(d.Canvas)
	Place(d.overlay, at, size)
	d.Rearrange()
	if first == nil && !theme.Touch { // on a phone, any focus brings up the keyboard
		first = cancel.Tile
	}
	if first != nil {
		d.Canvas.Focus(first)
	}
}

// frame puts a dialog's content on a panel with a thin border, and the panel in its place in the window.
func (d *Dialogs) frame(content fyne.CanvasObject) fyne.CanvasObject {
	panel := func(radius, inset float32, content fyne.CanvasObject) fyne.CanvasObject {
		inner := Panel(d.Palette.Background, radius, Pad(inset, inset, content))
		return Panel(d.Palette.Hover, radius+1, Pad(1, 1, inner))
	}
	if theme.Touch {
		return Pad(touchMargin, touchMargin, Column(0, Space(), panel(16, touchInset-1, content)))
	}
	return container.NewCenter(panel(12, 20, AtLeast(DialogWidth, 0, content)))
}

// Width gives the width of a dialog's content.
func (d *Dialogs) Width() float32 {
	if theme.Touch {
		return d.Canvas.Size().Width - 2*(touchMargin+touchInset)
	}
	return DialogWidth
}

// Rearrange lays the dialog out after its content has changed size.
// It takes two passes, since wrapped text knows its height only once it has its width.
func (d *Dialogs) Rearrange() {
	if d.overlay != nil {
		d.overlay.Refresh()
		d.overlay.Refresh()
	}
}

// Finish gives a function to call with the outcome of the open dialog's work. On success the dialog closes, and
// otherwise it shows the error. If the dialog is gone by then, an error gets a dialog of its own.
func (d *Dialogs) Finish(describe func(error) string) func(error) {
	opened := d.overlay
	return func(err error) {
		switch {
		case opened != d.overlay:
			if err != nil {
				d.Fail(describe(err))
			}
		case err == nil:
			d.Close()
		default:
			const margins = 60
			d.failure.Hide()
			room := d.Canvas.Size().Height - d.column.MinSize().Height - margins
			d.failure.Show()
			Fill(d.failure, d.reason(describe(err), widget.DangerImportance, room))
			d.Rearrange()
		}
	}
}

// Close takes the dialog away.
func (d *Dialogs) Close() {
	if d.overlay != nil {
		d.Canvas.Overlays().Remove(d.overlay)
		d.overlay = nil
		HoldTaps(d.Canvas)
	}
}

// Current gives a function that reports whether the dialog which is open now still is.
func (d *Dialogs) Current() (isOpen func() bool) {
	opened := d.overlay
	return func() bool { return opened == d.overlay }
}

// IsOpen reports whether a dialog is showing.
func (d *Dialogs) IsOpen() bool { return d.overlay != nil }

// Empty is what a view with nothing in it shows: what will appear there, and perhaps the next step.
func Empty(p *theme.Palette, title, hint string, next ...fyne.CanvasObject) *fyne.Container {
	hintLines := Column(2, NewText(hint, Body, p.Dim))
	if theme.Touch {
		const narrowestPhone = 320
		hintLines = Prose(hint, Body, p.Dim, narrowestPhone)
	}
	for i, line := range hintLines.Objects {
		hintLines.Objects[i] = container.NewCenter(line.(*Text).Whole())
	}
	column := Column(12,
		container.NewCenter(NewPuffin(assets.Asleep, 72).Image),
		container.NewCenter(NewText(title, Heading, p.Text).Whole()),
		hintLines,
	)
	if len(next) > 0 {
		column.Add(container.NewCenter(Row(8, next...)))
	}
	return container.NewCenter(column)
}
