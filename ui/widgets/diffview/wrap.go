package diffview

import (
	"unicode/utf8"

	"skerry/ui/present"
	"skerry/ui/widgets"
)

// A row is as much of a line as fits across the view.
type row struct {
	present.Line
	offset int // of its text in the line's
}

// wrap breaks lines to fit width. Letters outside ASCII are measured one by
// one: some are very wide, and would otherwise push the rest out of sight.
func wrap(lines []present.Line, width float32, measure func(rune) float32) []row {
	rows := make([]row, 0, len(lines))
	ascii := measure('0')
	quickly := func(r rune) float32 {
		if r < utf8.RuneSelf {
			return ascii
		}
		return measure(r)
	}
	for _, line := range lines {
		part := row{Line: line}
		for rest := line.Text; ; part.offset, part.Number = part.offset+len(part.Text), 0 {
			end := widgets.Fitting(rest, width, quickly)
			part.Text = rest[:end]
			rest = rest[end:]
			rows = append(rows, part)
			if rest == "" {
				break
			}
		}
	}
	return rows
}
