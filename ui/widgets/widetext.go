package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Anchor is invisible, and its changes of direction make it a run of its own in Skerry's typeface.
// Fyne takes a line's baseline from its first run, and a system's font would push descenders and underscores out of sight.
const Anchor = "\u200e\u200b\u200f\u200e"

// isWide reports whether a letter is of the scripts that come from the system's fonts, and have no spaces to wrap at.
func isWide(r rune) bool { return r >= 0x2E80 }

// Anchored gives a line as it is to be drawn.
func Anchored(text string) string {
	if strings.ContainsFunc(text, isWide) {
		return Anchor + text
	}
	return text
}

// wideParagraph is a [Paragraph] for those scripts, which Fyne's label neither wraps nor places well.
func wideParagraph(text string, importance widget.Importance) fyne.CanvasObject {
	names := map[widget.Importance]fyne.ThemeColorName{
		widget.LowImportance:     stock.ColorNameDisabled,
		widget.WarningImportance: stock.ColorNameWarning,
		widget.DangerImportance:  stock.ColorNameError,
	}
	name, special := names[importance]
	if !special {
		name = stock.ColorNameForeground
	}
	c := &fyne.Container{Objects: []fyne.CanvasObject{NewText(text, Body, stock.Color(name))}}
	c.Layout = &rewrapping{wrap: func(width float32) { c.Objects[0] = Prose(text, Body, stock.Color(name), width) }}
	return c
}

type rewrapping struct {
	width float32
	wrap  func(width float32)
}

func (*rewrapping) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (r *rewrapping) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if size.Width != r.width && size.Width > 0 {
		r.width = size.Width
		r.wrap(size.Width)
	}
	objects[0].Resize(size)
}
