package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"skerry/ui/present/markdown"
)

// outline writes a tree on one line.
func outline(nodes []markdown.Node) string {
	var parts []string
	for _, node := range nodes {
		if node.Kind == markdown.Text {
			parts = append(parts, node.Text)
		} else {
			parts = append(parts, fmt.Sprintf("%s(%s%s%s)", node.Kind, node.Address, node.Text, outline(node.Children)))
		}
	}
	return strings.Join(parts, "")
}

func TestHTMLStaysTextAndCodeStaysAsItIs(t *testing.T) {
	for source, want := range map[string]string{
		"a <b>c</b> &amp; `*x_y*`":         "paragraph(a <b>c</b> & code(*x_y*))",
		"<script>\nx\n</script>":           "code-block(<script>\nx\n</script>)",
		"- a\n  1. b":                      "bullets(item(paragraph(a)numbered(item(paragraph(b)))))",
		"- [x] c":                          "bullets(ticked-task(paragraph(c)))",
		"| a |\n|---|\n| ~~b~~ |":          "table(row(cell(a))row(cell(struck(b))))",
		"[a][b]\n\n[b]: /c":                "paragraph(link(/ca))",
		"one\u202e\ntwo":                   "paragraph(one‹U+202E›break()two)",
		"![a](https://example.com/\u200b)": "paragraph(image(https://example.com/‹U+200B›a))",
	} {
		if got := outline(markdown.Parse(source)); got != want {
			t.Errorf("%q gives %s", source, got)
		}
	}
}

func depthOf(nodes []markdown.Node) (depth int) {
	for _, node := range nodes {
		depth = max(depth, 1+depthOf(node.Children))
	}
	return depth
}

func TestNoTextNestsDeeplyAndNoneLosesItsWords(t *testing.T) {
	for _, start := range []string{">", "- ", "1. ", "> - ", "*", "![", "~~**"} {
		for _, times := range []int{30, 1000, 9000} {
			source := strings.Repeat(start, times) + "word" + strings.Repeat("*](a)", times%9000)
			nodes := markdown.Parse(source)
			if depth := depthOf(nodes); depth > 32 || !strings.Contains(outline(nodes), "word") {
				t.Errorf("%d times %q is %d deep, or has lost its word", times, start, depth)
			}
		}
	}
}
