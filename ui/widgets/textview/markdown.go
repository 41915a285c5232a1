package textview

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"skerry/ui/present"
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
	// A line that is longer than maxLine is not prose, and can take the parser very long.
	maxLine = 8 << 10
)

var parser = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Linkify),
).Parser()

// A writer turns the nodes of a Markdown document into lines.
type writer struct {
	palette *theme.Palette
	source  []byte
	lines   []Line
}

// Markdown gives a Markdown text as styled lines. The first line has no gap above it.
func Markdown(p *theme.Palette, source string) []Line {
	for line := range strings.Lines(source) {
		if len(line) > maxLine {
			return Language{}.Lines(p, source, p.Text)
		}
	}
	w := &writer{palette: p, source: []byte(source)}
	w.blocks(parser.Parse(text.NewReader(w.source)), Span{Face: widgets.Body, Ink: p.Text}, 0, paragraphGap)
	if len(w.lines) > 0 {
		w.lines[0].Gap = 0
	}
	return w.lines
}

func (w *writer) blocks(parent ast.Node, style Span, indent, gap float32) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.block(node, style, min(indent, maxIndent), gap)
	}
}

func (w *writer) block(node ast.Node, style Span, indent, gap float32) {
	p := w.palette
	switch node := node.(type) {
	case *ast.Heading:
		style.Face = widgets.Strong
		if node.Level <= 2 {
			style.Face = widgets.Title
		}
		w.paragraph(node, style, indent, gap+4)
	case *ast.Blockquote:
		w.quote(node, style, indent, gap)
	case *ast.List:
		w.list(node, style, indent, gap)
	case *ast.FencedCodeBlock:
		w.verbatim(LanguageNamed(string(node.Language(w.source))), node.Lines().Value(w.source), indent)
	case *ast.CodeBlock:
		w.verbatim(Language{}, node.Lines().Value(w.source), indent)
	case *ast.HTMLBlock:
		written := node.Lines().Value(w.source)
		if node.HasClosure() {
			written = append(written, node.ClosureLine.Value(w.source)...)
		}
		w.verbatim(Language{}, written, indent)
	case *ast.ThematicBreak:
		rule := Text("⋯", widgets.Body, p.Faint)
		rule.Indent = indent
		rule.Gap = gap
		w.lines = append(w.lines, rule)
	case *gfm.Table:
		w.table(node, style, indent)
	default:
		w.paragraph(node, style, indent, gap)
	}
}

func (w *writer) verbatim(language Language, source []byte, indent float32) {
	lines := language.Lines(w.palette, string(source), w.palette.Text)
	lines = WithCopy(lines, present.Copyable(string(source)))
	w.lines = append(w.lines, Boxed(lines, w.palette.Panel, indent, paragraphGap)...)
}

func (w *writer) quote(node ast.Node, style Span, indent, gap float32) {
	first := len(w.lines)
	style.Ink = w.palette.Dim
	w.blocks(node, style, indent+quoteIndent, gap)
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

func (w *writer) paragraph(node ast.Node, style Span, indent, gap float32) {
	for _, spans := range w.inline(node, style, [][]Span{nil}) {
		if spans != nil {
			w.lines = append(w.lines, Line{Spans: spans, Indent: indent, Gap: gap})
			gap = 0
		}
	}
}

func (w *writer) list(list *ast.List, style Span, indent, gap float32) {
	number := list.Start
	inner := indent + indentStep
	if list.IsOrdered() && number+list.ChildCount() > 10 {
		inner += indentStep / 2 // room for a second digit
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		first := len(w.lines)
		w.blocks(item, style, inner, itemGap)
		if len(w.lines) == first {
			w.lines = append(w.lines, Line{Spans: []Span{style}, Indent: inner})
		}
		bullet := Span{Text: "•", Face: widgets.Body, Ink: w.palette.Dim}
		if list.IsOrdered() {
			bullet.Text = fmt.Sprint(number, ".")
		}
		w.lines[first].Gap = gap
		if box := tickBoxOf(item); box != nil {
			w.tick(&w.lines[first], box.IsChecked, list.IsOrdered())
		}
		if list.IsOrdered() || tickBoxOf(item) == nil {
			w.lines[first].Labels = append(w.lines[first].Labels, Label{Span: bullet, Right: inner - 6})
		}
		number++
		gap = itemGap
	}
}

// tickBoxOf gives the box that a task list's item begins with, or nil.
func tickBoxOf(item ast.Node) *gfm.TaskCheckBox {
	if item.FirstChild() == nil {
		return nil
	}
	box, _ := item.FirstChild().FirstChild().(*gfm.TaskCheckBox)
	return box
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
