package textview

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	paragraphGap = 8
	itemGap      = 2
	step         = 20
	maxIndent    = 8 * step
	// A table that is wider than this many letters would wrap.
	maxTable = 52
	// A line longer than this is no prose, and can take the parser very long.
	maxLine = 8 << 10
)

var parser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Linkify)).
	Parser()

type writer struct {
	palette *theme.Palette
	source  []byte
	lines   []Line
}

// Markdown gives Markdown as lines. The first has no gap.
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
		style.Ink = p.Dim
		w.blocks(node, style, indent+step, gap)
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
		w.lines = append(
			w.lines,
			Line{Spans: []Span{{Text: "⋯", Face: widgets.Body, Ink: p.Faint}}, Indent: indent, Gap: gap},
		)
	case *gfm.Table:
		w.table(node, indent)
	default:
		w.paragraph(node, style, indent, gap)
	}
}

func (w *writer) verbatim(language Language, source []byte, indent float32) {
	w.lines = append(
		w.lines,
		Boxed(language.Lines(w.palette, string(source), w.palette.Text), w.palette.Panel, indent, paragraphGap)...)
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
	number, inner := list.Start, indent+step
	if list.IsOrdered() && number+list.ChildCount() > 10 {
		inner += step / 2
	}
	for item := list.FirstChild(); item != nil; item, number, gap = item.NextSibling(), number+1, itemGap {
		first := len(w.lines)
		bullet := Span{Text: "•", Face: widgets.Body, Ink: w.palette.Dim}
		w.blocks(item, style, inner, itemGap)
		if list.IsOrdered() {
			bullet.Text = fmt.Sprint(number, ".")
		}
		if len(w.lines) == first {
			w.lines = append(w.lines, Text("", style.Face, style.Ink))
		}
		w.lines[first].Gap = gap
		w.lines[first].Labels = append(w.lines[first].Labels, Label{Span: bullet, Right: inner - 6})
	}
}

// table sets its cells in monospace, so that they line up.
func (w *writer) table(table *gfm.Table, indent float32) {
	var rows [][]string
	widths := map[int]int{}
	total := 0
	linked := false
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			content := ""
			for _, span := range w.inline(cell, Span{}, [][]Span{nil})[0] {
				content = content + span.Text
				linked = linked || span.Link != ""
			}
			widths[len(cells)] = max(widths[len(cells)], utf8.RuneCountInString(content))
			cells = append(cells, content)
		}
		rows = append(rows, cells)
	}
	for _, width := range widths {
		total += width + 3
	}
	if len(rows) > 1 && (total > maxTable || linked) {
		w.records(table, rows[0], indent)
		return
	}
	lines := make([]Line, len(rows))
	for i, cells := range rows {
		for column := range cells {
			cells[column] = fmt.Sprintf("%-*s", widths[column], cells[column])
		}
		lines[i] = Text(strings.TrimRight(strings.Join(cells, "   "), " "), widgets.Code, w.palette.Text)
	}
	lines[0].Spans[0].Ink = w.palette.Dim
	w.lines = append(w.lines, Boxed(lines, w.palette.Panel, indent, paragraphGap)...)
}

// records gives each row of a table a panel, with a line for each cell.
func (w *writer) records(table *gfm.Table, headings []string, indent float32) {
	for row := table.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		var lines []Line
		for cell := row.FirstChild(); cell != nil && len(lines) < len(headings); cell = cell.NextSibling() {
			heading := []Span{{Text: headings[len(lines)] + "  ", Face: widgets.Body, Ink: w.palette.Dim}}
			lines = append(
				lines,
				Line{Spans: w.inline(cell, Span{Face: widgets.Body, Ink: w.palette.Text}, [][]Span{heading})[0]},
			)
		}
		w.lines = append(w.lines, Boxed(lines, w.palette.Panel, indent, 2*itemGap)...)
	}
}
