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
	indentStep   = 20
	maxIndent    = 8 * indentStep
	// A table that is wider than maxTable letters would wrap.
	maxTable = 52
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
		style.Ink = p.Dim
		w.blocks(node, style, indent+indentStep, gap)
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
		w.table(node, indent)
	default:
		w.paragraph(node, style, indent, gap)
	}
}

func (w *writer) verbatim(language Language, source []byte, indent float32) {
	lines := language.Lines(w.palette, string(source), w.palette.Text)
	w.lines = append(w.lines, Boxed(lines, w.palette.Panel, indent, paragraphGap)...)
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
			w.lines = append(w.lines, Text("", style.Face, style.Ink))
		}
		bullet := Span{Text: "•", Face: widgets.Body, Ink: w.palette.Dim}
		if list.IsOrdered() {
			bullet.Text = fmt.Sprint(number, ".")
		}
		w.lines[first].Gap = gap
		w.lines[first].Labels = append(w.lines[first].Labels, Label{Span: bullet, Right: inner - 6})
		number++
		gap = itemGap
	}
}

// cells gives the text of a table's cells, row by row, and reports whether any cell holds a link.
func (w *writer) cells(table *gfm.Table) (rows [][]string, linked bool) {
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			content := Line{Spans: w.inline(cell, Span{}, [][]Span{nil})[0]}
			cells = append(cells, content.text())
			linked = linked || content.link() != ""
		}
		rows = append(rows, cells)
	}
	return rows, linked
}

// table sets the cells in monospace, so that they line up. A table that is too wide or has links becomes records.
func (w *writer) table(table *gfm.Table, indent float32) {
	rows, linked := w.cells(table)
	widths := map[int]int{}
	for _, cells := range rows {
		for column, cell := range cells {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	total := 0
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
			spans := w.inline(cell, Span{Face: widgets.Body, Ink: w.palette.Text}, [][]Span{heading})[0]
			lines = append(lines, Line{Spans: spans})
		}
		w.lines = append(w.lines, Boxed(lines, w.palette.Panel, indent, 2*itemGap)...)
	}
}
