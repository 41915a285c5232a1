package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Anchor is an invisible prefix. Its changes of direction make it a run of its own, in Skerry's typeface.
// Fyne takes a line's baseline from its first run, and a system font's baseline would push descenders and underscores
// out of sight.
const Anchor = "\u200e\u200b\u200f\u200e"

// isWide reports whether a letter belongs to a script such as Chinese, which comes from the system's fonts and has no
// spaces to wrap at.
func isWide(r rune) bool { return r >= 0x2E80 }

// Anchored puts [Anchor] before a line that needs it.
func Anchored(text string) string {
	if strings.ContainsFunc(text, isWide) {
		return Anchor + text
	}
	return text
}

// wideParagraph is a [Paragraph] with wide letters, which Fyne's label neither wraps nor places well.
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

// rewrapping is a layout that has its one object wrapped again whenever the width changes.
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
