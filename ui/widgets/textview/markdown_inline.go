package textview

import (
	"skerry/translations"
	"skerry/ui/present/markdown"
	"skerry/ui/widgets"
)

// inline adds a node's children to the last of lines. A line break in the source starts a new line, as it does in a
// terminal.
func (w *writer) inline(parent markdown.Node, style Span, lines [][]Span) [][]Span {
	add := func(style Span, text string) {
		style.Text = text
		line := &lines[len(lines)-1]
		if last := len(*line) - 1; last >= 0 && sameStyle((*line)[last], style) {
			(*line)[last].Text += style.Text
		} else {
			*line = append(*line, style)
		}
	}
	for _, node := range parent.Children {
		inner := style
		switch node.Kind {
		case markdown.Break:
			lines = append(lines, nil)
		case markdown.Link:
			inner.Link = node.Address
		case markdown.Image:
			inner.Link = node.Address
			inner.Ink = w.palette.Dim
			add(inner, translations.T("markdown.image")+" ")
		case markdown.Code:
			inner.Face = widgets.Code
			inner.Ground = w.palette.Raised
		case markdown.Strong:
			inner.Face.Style.Bold = true
		case markdown.Emphasis:
			inner.Face.Style.Italic = true
		case markdown.Struck:
			inner.Struck = true
		default:
			add(style, node.Text)
		}
		lines = w.inline(node, inner, lines)
	}
	return lines
}

func sameStyle(a, b Span) bool {
	a.Text = b.Text
	return a == b
}
