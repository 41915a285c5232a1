package textview_test

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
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
		for _, width := range []float32{30, 300} {
			view := textview.New(theme.Dark, 0)
			view.MarkWords(text[:min(len(text), 3)])
			view.Resize(fyne.NewSize(width, 300))
			view.Open(
				textview.Lazy([]func() []textview.Line{func() []textview.Line { return textview.Markdown(theme.Dark, text) }}),
			)
			view.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(width/2, 40)}})
		}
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
