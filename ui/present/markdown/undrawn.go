package markdown

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"skerry/platform/lazy"
)

// markupWords matches the letters and digits that are markup: a list's number, a task's tick and a fence's language.
var markupWords = lazy.Regexp("^[\\s>*+-]*(?:\\d{1,3}[.)]\\s+)?(?:\\[[xX]\\]|(?:```+|~~~+)\\s*[\\w+#-]{1,12})?")

// Undrawn gives the lines of a Markdown text that have words which no screen draws, such as a link's address,
// a definition that nothing uses or a table's surplus cells. A person who is to approve the text must see these too.
func Undrawn(source string) (lines []string) {
	if !isProse(source) {
		return nil // such a text is drawn as it is written
	}
	left := withoutDrawn([]byte(source))
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	at := 0
	for line := range strings.Lines(source) {
		markup := len(markupWords.FindString(line))
		if bytes.ContainsFunc(left[at+markup:at+len(line)], isWord) {
			lines = append(lines, strings.TrimSpace(line))
		}
		at += len(line)
	}
	return lines
}

// withoutDrawn gives a copy of a Markdown text in which all that is drawn has been blanked out.
func withoutDrawn(source []byte) []byte {
	left := bytes.Clone(source)
	blank := func(segments ...text.Segment) {
		for _, segment := range segments {
			clear(left[segment.Start:segment.Stop])
		}
	}
	all := func(segments *text.Segments) []text.Segment { return segments.Sliced(0, segments.Len()) }
	_ = ast.Walk(documents().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Text:
			blank(node.Segment)
		case *ast.RawHTML:
			blank(all(node.Segments)...)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			blank(all(node.Lines())...)
		case *ast.HTMLBlock:
			blank(all(node.Lines())...)
			if node.HasClosure() {
				blank(node.ClosureLine)
			}
		case *ast.AutoLink:
			label := node.Label(source)
			if at := bytes.Index(left, label); at >= 0 {
				blank(text.NewSegment(at, at+len(label)))
			}
		}
		return ast.WalkContinue, nil
	})
	return left
}
