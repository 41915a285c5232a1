package textview

import (
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

// inline adds a node's children to the last of lines. A line break in the source starts a new line, as it does in a
// terminal.
func (w *writer) inline(parent ast.Node, style Span, lines [][]Span) [][]Span {
	add := func(style Span, text string) {
		style.Text = present.SafeLine(text)
		line := &lines[len(lines)-1]
		if last := len(*line) - 1; last >= 0 && sameStyle((*line)[last], style) {
			(*line)[last].Text += style.Text
		} else {
			*line = append(*line, style)
		}
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := style
		switch node := node.(type) {
		case *ast.Text:
			value := node.Segment.Value(w.source)
			if !node.IsRaw() {
				value = unescaped(value)
			}
			add(style, string(value))
			if node.SoftLineBreak() || node.HardLineBreak() {
				lines = append(lines, nil)
			}
		case *ast.RawHTML:
			add(style, string(node.Segments.Value(w.source)))
		case *ast.AutoLink:
			inner.Link = string(node.URL(w.source))
			add(inner, string(node.Label(w.source)))
		case *ast.Link:
			inner.Link = string(unescaped(node.Destination))
		case *ast.Image:
			inner.Link = string(unescaped(node.Destination))
			inner.Ink = w.palette.Dim
			add(inner, translations.T("markdown.image")+" ")
		case *ast.CodeSpan:
			inner.Face = widgets.Code
			inner.Ground = w.palette.Raised
		case *ast.Emphasis:
			inner.Face.Style.Bold = style.Face.Style.Bold || node.Level > 1
			inner.Face.Style.Italic = style.Face.Style.Italic || node.Level == 1
		case *gfm.Strikethrough:
			inner.Struck = true
		}
		lines = w.inline(node, inner, lines)
	}
	return lines
}

func sameStyle(a, b Span) bool {
	a.Text = b.Text
	return a == b
}

func unescaped(text []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
}
