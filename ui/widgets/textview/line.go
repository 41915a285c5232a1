// Package textview shows any amount of styled text. It wraps, scrolls and can be
// selected, and only the blocks in view are ever asked for.
package textview

import (
	"image/color"
	"strings"

	"skerry/ui/widgets"
)

// A Span is text in one style. It has to be safe to show, and on one line.
type Span struct {
	Text        string
	Face        widgets.Face
	Ink, Ground color.NRGBA
	Link        string
	Struck      bool
}

// A Label stands in the margin of a line's first row, ending at Right. It is never selected.
type Label struct {
	Span
	Right float32
}

// A Line is one paragraph.
type Line struct {
	Spans  []Span
	Gap    float32 // above it
	Indent float32

	Labels  []Label
	Mark    widgets.Shape // just before the indent
	MarkInk color.NRGBA
	Trail   string // dim, at the right

	// Box is the tone of a rounded panel that it shares with its like neighbours, from BoxIndent on.
	Box       color.NRGBA
	BoxIndent float32
	// Ground is a tone across its own rows.
	Ground color.NRGBA
	// Flag is the colour of a bar beside the block that it starts, at the sheet's edge.
	Flag color.NRGBA
	// OneRow ends it in an ellipsis where it would wrap.
	OneRow bool
	// Roomy gives it the height of a row in a list.
	Roomy bool
	Tap   func()
}

// Text gives a line of one span.
func Text(text string, face widgets.Face, ink color.NRGBA) Line {
	return Line{Spans: []Span{{Text: text, Face: face, Ink: ink}}}
}

func (l Line) text() string {
	var text strings.Builder
	for _, span := range l.Spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// link gives the first one's address, or "".
func (l Line) link() string {
	for _, span := range l.Spans {
		if span.Link != "" {
			return span.Link
		}
	}
	return ""
}

// Boxed puts lines in one panel, with a gap above it.
func Boxed(lines []Line, tone color.NRGBA, indent, gap float32) []Line {
	for i := range lines {
		lines[i].Box, lines[i].BoxIndent = tone, indent
		lines[i].Indent += indent + boxSide
		for j := range lines[i].Labels {
			lines[i].Labels[j].Right += indent + boxSide
		}
	}
	if len(lines) > 0 {
		lines[0].Gap = max(gap, 1) // which tells it from a box before
	}
	return lines
}

// A Source is what a sheet shows.
type Source interface {
	Len() int
	// Key is comparable, and equal only for blocks with the same lines.
	Key(block int) any
	Lines(block int) []Line
}

// A List is a [Source] with a block for each item.
type List[T any] struct {
	Items []T
	Draw  func(T) []Line
}

// Len implements [Source].
func (l *List[T]) Len() int { return len(l.Items) }

// Key implements [Source].
func (l *List[T]) Key(block int) any { return listKey{l, block} }

// Lines implements [Source].
func (l *List[T]) Lines(block int) []Line { return l.Draw(l.Items[block]) }

type listKey struct {
	list  any
	block int
}

// Lazy is a [Source] of blocks that each make their own lines.
func Lazy(blocks []func() []Line) Source {
	return &List[func() []Line]{Items: blocks, Draw: func(block func() []Line) []Line { return block() }}
}
