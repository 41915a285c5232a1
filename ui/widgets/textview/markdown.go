package textview

import (
	"fmt"

	"skerry/ui/present"
	"skerry/ui/present/markdown"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	paragraphGap = 8
	itemGap      = 2
	indentStep   = 20
	maxIndent    = 8 * indentStep
	quoteIndent  = 14
	barWidth     = 3
)

// A writer turns the nodes of a Markdown document into lines.
type writer struct {
	palette *theme.Palette
	lines   []Line
}

// Markdown gives a Markdown text as styled lines. The first line has no gap above it.
func Markdown(p *theme.Palette, source string) []Line {
	w := &writer{palette: p}
	w.blocks(markdown.Parse(source), Span{Face: widgets.Body, Ink: p.Text}, 0, paragraphGap)
	if len(w.lines) > 0 {
		w.lines[0].Gap = 0
	}
	return w.lines
}

func (w *writer) blocks(nodes []markdown.Node, style Span, indent, gap float32) {
	for _, node := range nodes {
		w.block(node, style, min(indent, maxIndent), gap)
	}
}

func (w *writer) block(node markdown.Node, style Span, indent, gap float32) {
	p := w.palette
	switch node.Kind {
	case markdown.Heading:
		style.Face = widgets.Strong
		if node.Number <= 2 {
			style.Face = widgets.Title
		}
		w.paragraph(node, style, indent, gap+4)
	case markdown.Quote:
		w.quote(node, style, indent, gap)
	case markdown.Bullets, markdown.Numbered:
		w.list(node, style, indent, gap)
	case markdown.CodeBlock:
		w.code(node, indent)
	case markdown.Verbatim:
		w.lines = append(w.lines, Language{}.Lines(p, node.Text, p.Text)...)
	case markdown.Rule:
		rule := Text("⋯", widgets.Body, p.Faint)
		rule.Indent = indent
		rule.Gap = gap
		w.lines = append(w.lines, rule)
	case markdown.Table:
		w.table(node, style, indent)
	default:
		w.paragraph(node, style, indent, gap)
	}
}

func (w *writer) code(node markdown.Node, indent float32) {
	lines := LanguageNamed(node.Language).Lines(w.palette, node.Text, w.palette.Text)
	lines = WithCopy(lines, present.Copyable(node.Text))
	w.lines = append(w.lines, Boxed(lines, w.palette.Panel, indent, paragraphGap)...)
}

func (w *writer) quote(node markdown.Node, style Span, indent, gap float32) {
	first := len(w.lines)
	style.Ink = w.palette.Dim
	w.blocks(node.Children, style, indent+quoteIndent, gap)
	if indent >= maxIndent { // deeper quotes share the last bar
		return
	}
	for i := first; i < len(w.lines); i++ {
		bar := fill{tone: w.palette.Hover, x: indent, width: barWidth}
		if i > first {
			bar.y = -w.lines[i].Gap // so that the bar has no breaks
		}
		w.lines[i].bars = append(w.lines[i].bars, bar)
	}
}

func (w *writer) paragraph(node markdown.Node, style Span, indent, gap float32) {
	for _, spans := range w.inline(node, style, [][]Span{nil}) {
		if spans != nil {
			w.lines = append(w.lines, Line{Spans: spans, Indent: indent, Gap: gap})
			gap = 0
		}
	}
}

func (w *writer) list(list markdown.Node, style Span, indent, gap float32) {
	numbered := list.Kind == markdown.Numbered
	number := list.Number
	inner := indent + indentStep
	if numbered && number+len(list.Children) > 10 {
		inner += indentStep / 2 // room for a second digit
	}
	for _, item := range list.Children {
		first := len(w.lines)
		w.blocks(item.Children, style, inner, itemGap)
		if len(w.lines) == first {
			w.lines = append(w.lines, Line{Spans: []Span{style}, Indent: inner})
		}
		bullet := Span{Text: "•", Face: widgets.Body, Ink: w.palette.Dim}
		if numbered {
			bullet.Text = fmt.Sprint(number, ".")
		}
		w.lines[first].Gap = gap
		if item.Kind != markdown.Item {
			w.tick(&w.lines[first], item.Kind == markdown.TickedTask, numbered)
		}
		if numbered || item.Kind == markdown.Item {
			w.lines[first].Labels = append(w.lines[first].Labels, Label{Span: bullet, Right: inner - 6})
		}
		number++
		gap = itemGap
	}
}

// tick puts a box before a line: in the place of its bullet, or after its number.
func (w *writer) tick(line *Line, ticked, numbered bool) {
	line.Mark = widgets.Box
	line.MarkInk = w.palette.Dim
	if ticked {
		line.Mark = widgets.TickedBox
		line.MarkInk = w.palette.Text
	}
	if numbered {
		line.Indent += markWidth
	}
}
