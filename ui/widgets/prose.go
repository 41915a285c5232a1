package widgets

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
)

// Prose is text wrapped to a width that is known beforehand, as on the island, so that its height is too.
func Prose(text string, face Face, colour color.Color, width float32) *fyne.Container {
	column := Column(2)
	widths := map[rune]float32{}
	measure := func(r rune) float32 {
		if _, known := widths[r]; !known {
			widths[r] = face.Width(string(r))
		}
		return widths[r]
	}
	for line := range strings.SplitSeq(text, "\n") {
		for first := true; first || line != ""; first = false {
			end := Fitting(line, width*0.97, measure) // letters set together can be a little wider
			column.Objects = append(column.Objects, NewText(strings.TrimRight(line[:end], " "), face, colour))
			line = line[end:]
		}
	}
	return column
}

// breakSlack is how far back from the edge a space is still a better place to wrap.
const breakSlack = 24

// Fitting gives the length of the start of text that goes on one row: at least one letter.
func Fitting(text string, width float32, measure func(rune) float32) int {
	afterSpace := 0
	for i, r := range text {
		width -= measure(r)
		switch {
		case width >= 0 || i == 0:
		case isWide(r) && !strings.ContainsRune("、。，．）」』：；！？ー", r): // those cannot start a row
			return i
		case afterSpace > 0 && i-afterSpace <= breakSlack:
			return afterSpace
		default:
			return i
		}
		if r == ' ' {
			afterSpace = i + 1
		} else if isWide(r) {
			afterSpace = i
		}
	}
	return len(text)
}
