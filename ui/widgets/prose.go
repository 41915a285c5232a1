package widgets

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
)

// Prose is text that is wrapped to a width known beforehand, as on the island. So its height is known beforehand too.
func Prose(text string, face Face, colour color.Color, width float32) *fyne.Container {
	column := Column(2)
	widths := map[rune]float32{}
	measure := func(r rune) float32 {
		if _, known := widths[r]; !known {
			widths[r] = face.Width(string(r))
		}
		return widths[r]
	}
	room := width * 0.97 // a word can be a little wider than the sum of its letters
	for line := range strings.SplitSeq(text, "\n") {
		for {
			end := firstRowLength(line, room, measure)
			column.Objects = append(column.Objects, NewText(strings.TrimRight(line[:end], " "), face, colour))
			line = line[end:]
			if line == "" {
				break
			}
		}
	}
	return column
}

// breakSlack is how many bytes back from the edge a space is still a better place to wrap.
const breakSlack = 24

// neverFirst are the Chinese and Japanese marks that may not start a row.
const neverFirst = "、。，．）」』：；！？ー"

// firstRowLength gives how many bytes of text go on its first row. That is at least one letter.
func firstRowLength(text string, width float32, measure func(rune) float32) int {
	afterSpace := 0
	for i, r := range text {
		width -= measure(r)
		switch {
		case width >= 0 || i == 0: // the letter stays on this row
		case isWide(r) && !strings.ContainsRune(neverFirst, r):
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
