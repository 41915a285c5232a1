package textview_test

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"skerry/ui/present"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

func FuzzMarkdownAndDiffs(f *testing.F) {
	f.Add("# a\n1. **b** [c](d) `e`\n> | f |\n> |---|\n> | &#27; |\n```go\nx := 1\n```")
	f.Add("@@ -1,2 +3 @@ a\n b\n-c d\r\n+c é\n\\ No newline\n")
	test.NewTempApp(f) // which measures text
	f.Fuzz(func(t *testing.T, text string) {
		var shown strings.Builder
		diff := textview.NewDiff(theme.Dark, textview.LanguageNamed("go"), text, color.NRGBA{})
		for _, line := range slices.Concat(textview.Markdown(theme.Dark, text), diff.All()) {
			for _, span := range line.Spans {
				shown.WriteString(span.Text)
			}
		}
		for _, line := range present.DiffLines(text) {
			shown.WriteString(line.Text)
		}
		if strings.ContainsAny(shown.String(), "\x00\x1b\u202e") {
			t.Errorf("it shows %q", shown.String())
		}
	})
}
