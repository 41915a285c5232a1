package textview

import (
	"image/color"
	"strconv"
	"strings"

	"skerry/core"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const chunkLines = 100 // how many lines are coloured at a time

// Numbers says which of a line's numbers stand in the margin.
type Numbers int

// The choices of numbers.
const (
	BothNumbers Numbers = iota
	OldNumbers
	NewNumbers
)

// A Diff draws the lines of a [changes.Diff]. They are coloured when they are first shown.
type Diff struct {
	palette  *theme.Palette
	language Language
	ground   color.NRGBA
	parsed   *changes.Diff
	spans    [][]Span // for each line; nil until it is coloured
	gutter   float32  // the width of a line's number
}

// NewDiff reads a diff in the form of [core.FileChange.Diff], to be shown on a ground.
func NewDiff(p *theme.Palette, language Language, diff string, ground color.NRGBA) *Diff {
	return DrawDiff(p, language, changes.Parse(core.Comparison{Diff: diff}, nil), ground, 0)
}

// DrawDiff is [NewDiff] for a diff that has been read. Its margin has room for at least so many digits, so that the
// diffs of several files line up.
func DrawDiff(p *theme.Palette, language Language, parsed *changes.Diff, ground color.NRGBA, digits int) *Diff {
	d := &Diff{palette: p, language: language, ground: ground, parsed: parsed, spans: make([][]Span, len(parsed.Lines))}
	if parsed.Highest > 0 {
		digits = max(digits, len(strconv.Itoa(parsed.Highest)))
		d.gutter = widgets.Code.Width(strings.Repeat("0", digits)) + 8
	}
	return d
}

// All gives every line.
func (d *Diff) All() (lines []Line) {
	for i := range d.parsed.Lines {
		lines = append(lines, d.Line(i, BothNumbers))
	}
	return lines
}

// Line gives one line.
func (d *Diff) Line(i int, shown Numbers) Line {
	p := d.palette
	from := d.parsed.Lines[i]
	numbers := []int{from.Before, from.After}
	switch shown {
	case OldNumbers:
		numbers = numbers[:1]
	case NewNumbers:
		numbers = numbers[1:]
	default:
	}
	line := Line{Indent: float32(len(numbers))*d.gutter + 16}
	switch {
	case from.Hidden > 0 || from.Sign == changes.NoNewline:
		line.Spans = []Span{{Text: d.parsed.Text(i), Face: widgets.Detail, Ink: p.Dim}}
		line.Roomy = from.Hidden > 0
		return line
	case from.Sign == changes.Gap:
		line.Spans = []Span{{Text: d.parsed.Text(i), Face: widgets.Code, Ink: p.Faint}}
		line.Roomy = true
		return line
	}
	for column, number := range numbers {
		if number > 0 {
			line.addNumber(p, number, float32(column+1)*d.gutter-6)
		}
	}
	line.Spans = d.spansOf(i)
	if from.Changed() {
		line.markChanged(p, from.Sign == changes.Added, d.ground, line.Indent-6)
	}
	line.Trail = d.parsed.Ending(i)
	return line
}

// spansOf gives a line of source in its colours, with a ground behind the words that have changed.
func (d *Diff) spansOf(i int) []Span {
	if d.spans[i] == nil {
		d.colour(i / chunkLines * chunkLines)
	}
	line := d.parsed.Lines[i]
	if !line.Changed() {
		return d.spans[i]
	}
	tint := tintOf(d.palette, line.Sign == changes.Added)
	return withGround(d.spans[i], d.parsed.ChangedIn(i), theme.Mix(d.ground, tint, 0.36))
}

func tintOf(p *theme.Palette, added bool) color.NRGBA {
	if added {
		return p.Green
	}
	return p.Coral
}

// addNumber puts a line number in the margin, ending at right.
func (l *Line) addNumber(p *theme.Palette, number int, right float32) {
	span := Span{Text: strconv.Itoa(number), Face: widgets.Code, Ink: p.Faint}
	l.Labels = append(l.Labels, Label{Span: span, Right: right})
}

// markChanged shows a line as added or removed, with a sign that ends at right and a tinted ground.
func (l *Line) markChanged(p *theme.Palette, added bool, ground color.NRGBA, right float32) {
	sign := Span{Text: "−", Face: widgets.Code, Ink: tintOf(p, added)}
	if added {
		sign.Text = "+"
	}
	l.Labels = append(l.Labels, Label{Span: sign, Right: right})
	l.Ground = theme.Mix(ground, sign.Ink, 0.13)
}

// colour colours a chunk of lines. It takes the old and the new side of each hunk apart, so that the lexer reads
// each as source.
func (d *Diff) colour(start int) {
	end := min(start+chunkLines, len(d.spans))
	for _, otherSide := range []changes.Sign{changes.Added, changes.Removed} {
		var hunk []int
		for i := start; i < end; i++ {
			switch d.parsed.Lines[i].Sign {
			case changes.Gap:
				d.colourTogether(hunk)
				hunk = nil
			case otherSide, changes.NoNewline:
			default:
				hunk = append(hunk, i)
			}
		}
		d.colourTogether(hunk)
	}
}

func (d *Diff) colourTogether(indexes []int) {
	texts := make([]string, len(indexes))
	for n, i := range indexes {
		texts[n] = d.parsed.Text(i)
	}
	for n, spans := range d.language.colour(d.palette, texts, d.palette.Text) {
		d.spans[indexes[n]] = spans
	}
}
