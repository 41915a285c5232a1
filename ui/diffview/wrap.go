package diffview

import (
	"unicode/utf8"
)

// breakSlack is how far back from the edge a space is still a better place to wrap.
const breakSlack = 24

// A row is as much of a line as fits across the view.
type row struct {
	Line
	continues bool
}

// wrap breaks lines to fit width. Letters outside ASCII are measured one by
// one: some are very wide, and would otherwise push the rest out of sight.
func wrap(lines []Line, width float32, measure func(rune) float32) []row {
	rows := make([]row, 0, len(lines))
	ascii := measure('0')
	for _, line := range lines {
		part := row{Line: line}
		for rest := line.Text; ; part.continues, part.Number = true, 0 {
			end := fitting(rest, width, ascii, measure)
			part.Text, rest = rest[:end], rest[end:]
			if rows = append(rows, part); rest == "" {
				break
			}
		}
	}
	return rows
}

// fitting gives the length of the start of text that goes on one row: at least one letter.
func fitting(text string, width, ascii float32, measure func(rune) float32) int {
	afterSpace := 0
	for i, r := range text {
		if r < utf8.RuneSelf {
			width -= ascii
		} else {
			width -= measure(r)
		}
		switch {
		case width >= 0 || i == 0:
		case afterSpace > 0 && i-afterSpace <= breakSlack:
			return afterSpace
		default:
			return i
		}
		if r == ' ' {
			afterSpace = i + 1
		}
	}
	return len(text)
}
