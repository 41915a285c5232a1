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

// On a phone a dialog is a sheet at the bottom.
const sheetMargin, sheetInset = 6, 16

// Dialogs shows one at a time over a window, which takes no input meanwhile.
type Dialogs struct {
	Canvas  fyne.Canvas
	Palette *theme.Palette

	overlay, column, failure *fyne.Container
}

// Open shows content under a title, with Cancel and these buttons below it. The first field has the keyboard, or else Cancel.
func (d *Dialogs) Open(title string, content fyne.CanvasObject, first fyne.Focusable, buttons ...fyne.CanvasObject) {
	d.open(title, content, first, NewButton(d.Palette, translations.T("agents.cancel"), Quiet, d.Close), buttons)
}

// Tell shows something that needs no answer.
func (d *Dialogs) Tell(title string, content fyne.CanvasObject) {
	d.open(title, content, nil, NewButton(d.Palette, translations.T("dialog.close"), Ordinary, d.Close), nil)
}

// Fail says why something could not be done.
func (d *Dialogs) Fail(why string) {
	d.Tell(translations.T("dialog.failed"), Paragraph(why, widget.MediumImportance))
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
	d.column = Column(
		16,
		NewText(title, Title, p.Text).AtMost(DialogWidth),
		content,
		d.failure,
		Row(8, append([]fyne.CanvasObject{Space(), cancel.Tile}, buttons...)...),
	)
	placed := container.NewCenter(
		Panel(p.Hover, 13, Pad(1, 1, Panel(p.Background, 12, Pad(20, 20, AtLeast(DialogWidth, 0, d.column))))),
	)
	if theme.Touch {
		placed = Pad(
			sheetMargin,
			sheetMargin,
			Column(
				0,
				Space(),
				Panel(p.Hover, 17, Pad(1, 1, Panel(p.Background, 16, Pad(sheetInset-1, sheetInset-1, d.column)))),
			),
		)
	}
	d.overlay = Stack(canvas.NewRectangle(color.NRGBA{A: 0x80}), placed)
	at, size := d.Canvas.InteractiveArea()
	d.Canvas.Overlays().Add(d.overlay)
	place(d.overlay, at, size)
	d.Rearrange()
	if first == nil && !theme.Touch { // there any focus brings up the keyboard
		first = cancel.Tile
	}
	if first != nil {
		d.Canvas.Focus(first)
	}
}

// Width gives that of a dialog's content.
func (d *Dialogs) Width() float32 {
	if theme.Touch {
		return d.Canvas.Size().Width - 2*(sheetMargin+sheetInset)
	}
	return DialogWidth
}

// Rearrange is for when the content has changed its size. Wrapped text knows its height only once it has its width.
func (d *Dialogs) Rearrange() {
	if d.overlay != nil {
		d.overlay.Refresh()
		d.overlay.Refresh()
	}
}

// Finish gives what to call with the outcome of the dialog's work: it closes, or stays to show the error.
func (d *Dialogs) Finish(word func(error) string) func(error) {
	shown := d.overlay
	return func(err error) {
		switch {
		case shown != d.overlay && err != nil:
			d.Fail(word(err))
		case shown != d.overlay:
		case err == nil:
			d.Close()
		default:
			d.failure.Show()
			Fill(d.failure, Paragraph(word(err), widget.DangerImportance))
			d.Rearrange()
		}
	}
}

// Close takes the dialog away.
func (d *Dialogs) Close() {
	if d.overlay != nil {
		d.Canvas.Overlays().Remove(d.overlay)
		d.overlay = nil
	}
}

// IsOpen reports whether one is showing.
func (d *Dialogs) IsOpen() bool { return d.overlay != nil }

// Empty is what a view with nothing in it shows: what will appear there, and perhaps the next step.
func Empty(p *theme.Palette, title, hint string, next ...fyne.CanvasObject) *fyne.Container {
	column := Column(12, container.NewCenter(NewPuffin(assets.Asleep, 72).Image),
		container.NewCenter(NewText(title, Heading, p.Text).Whole()), container.NewCenter(NewText(hint, Body, p.Dim).Whole()))
	if len(next) > 0 {
		column.Add(container.NewCenter(Row(8, next...)))
	}
	return container.NewCenter(column)
}
