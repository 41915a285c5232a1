package textview_test

import (
	"strings"
	"testing"

	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

func TestMarkdownBecomesStyledTextAndNothingElse(t *testing.T) {
	for source, want := range map[string]string{
		"# Title\nsome **bold** and `a\\*b` &amp; \\*":         "*Title*\nsome *bold* and `a\\*b` & *",
		"1. one\n   - [x] inner\n2. two":                       "1.one\ninner\n2.two",
		"| a | b |\n|---|---|\n| 1 | https://b.example |":      "*a**\t**b*\n1\thttps://b.example<https://b.example>",
		"```\n\ttab\r\n```":                                    "`\ttab`",
		"| a | bb |\n|---|---|\n| ccc | d |":                   "*a**\t**bb*\nccc\td",
		"[here](https://a.example/?x&amp;y) ![alt](file:///p)": "here<https://a.example/?x&y> Image: alt<file:///p>",
		"<img src=x>\n\n<b>b</b> &#x202e;\x1b":                 "`<img src=x>`\n<b>b</b> ‹U+202E›‹U+001B›",
		strings.Repeat("> ", 2000) + "deep":                    "deep",
		strings.Repeat("[", 9000):                              "`" + strings.Repeat("[", 9000) + "`",
	} {
		var lines []string
		for _, line := range textview.Markdown(theme.Dark, source) {
			text := ""
			for _, label := range line.Labels {
				text += label.Text
			}
			for _, span := range line.Spans {
				switch {
				case span.Link != "":
					text += span.Text + "<" + span.Link + ">"
				case span.Face.Style.Monospace:
					text += "`" + span.Text + "`"
				case span.Face.Style.Bold:
					text += "*" + span.Text + "*"
				default:
					text += span.Text
				}
			}
			lines = append(lines, text)
			if line.Indent > 200 {
				t.Errorf("%.20q is indented by %v", source, line.Indent)
			}
		}
		if got := strings.Join(lines, "\n"); got != want {
			t.Errorf("%.60q gives %.200q, not %.200q", source, got, want)
		}
	}
}
