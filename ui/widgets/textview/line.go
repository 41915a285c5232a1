// Package textview shows any amount of styled text: Markdown, source code, commands and diffs. The text wraps and
// scrolls, and only the blocks in view are ever built.
package textview

import (
	"image/color"
	"strings"

	"skerry/core"
	"skerry/ui/widgets"
)

// A Span is text in one style. The text must be safe to show, and hold no line break.
type Span struct {
	Text        string
	Face        widgets.Face
	Ink, Ground color.NRGBA
	Link        string
	Struck      bool
}

// A Label stands in the margin of a line's first row, and ends at Right. It is never selected.
type Label struct {
	Span
	Right float32
}

// A Line is one paragraph.
type Line struct {
	Spans  []Span
	Gap    float32 // above the line
	Indent float32
	// Risks are the parts of the text that are marked as dangerous, as byte offsets.
	Risks []core.Span

	Labels  []Label
	Mark    widgets.Shape // an icon just before the indent
	MarkInk color.NRGBA
	Trail   string // dim text at the right

	// Box is the tone of a rounded panel behind the line, which starts at BoxIndent.
	// Boxed lines with no gap between them share one panel.
	Box       color.NRGBA
	BoxIndent float32
	// Ground is a tone behind the line's own rows.
	Ground color.NRGBA
	// Flag, on a block's first line, is the colour of a bar beside the block, at the view's edge.
	Flag color.NRGBA
	// OneRow ends the line in an ellipsis where it would wrap.
	OneRow bool
	// Exact keeps all of the line inside the view, however narrow that is. It also wraps spaces like letters.
	// Otherwise they may run past the edge, where they cannot be counted.
	Exact bool
	// Roomy gives the line the height of a row in a list.
	Roomy bool
	// Tap, if set, is called when the line is pressed.
	Tap func()
	// Copy, if set, is the text that a button at the line's right puts on the clipboard.
	Copy string

	bars     []fill // beside a quote; they are as tall as the line
	table    *table // if the line is a table's row
	tableRow int
}

func (l Line) pressable() bool { return l.Tap != nil || l.Copy != "" || l.link() != "" }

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

// link gives the address of the line's first link, or "".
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
		lines[i].Box = tone
		lines[i].BoxIndent = indent
		lines[i].Indent += indent + boxSide
		for j := range lines[i].Labels {
			lines[i].Labels[j].Right += indent + boxSide
		}
	}
	if len(lines) > 0 {
		lines[0].Gap = max(gap, 1) // without a gap, the panel would merge with one above it
	}
	return lines
}

// A Source is what a [View] shows: a sequence of blocks, each of some lines.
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

// Lazy is a [Source] with a block for each function, which is called when its block comes into view.
func Lazy(blocks []func() []Line) Source {
	return &List[func() []Line]{Items: blocks, Draw: func(block func() []Line) []Line { return block() }}
}
