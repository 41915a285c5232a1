package textview_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

func TestADiffHasBothNumbersColoursAndItsChangedWords(t *testing.T) {
	test.NewTempApp(t)
	p := theme.Dark
	diff := "@@ -9,3 +9,4 @@\n a := 1\n-\treturn old.Value(x)\n+\tunrelated()\n+\treturn fresh.Value(x)\n b\r\n" +
		"@@ -40,1 +41,1 @@\n-z\n\\ No newline at end of file\n+\u202e\n"
	var got []string
	for _, line := range textview.NewDiff(p, textview.LanguageOf("src/a.go"), diff, p.Panel).All() {
		text := ""
		for _, label := range line.Labels {
			text += label.Text + " "
		}
		for _, span := range line.Spans {
			switch {
			case span.Ground.A != 0:
				text += "[" + span.Text + "]"
			case span.Ink == p.Keyword:
				text += strings.ToUpper(span.Text)
			default:
				text += span.Text
			}
		}
		got = append(got, text+line.Trail)
	}
	want := "9 9 a := 1|10 − \tRETURN [old].Value(x)|10 + \tunrelated()|11 + \tRETURN [fresh].Value(x)|" +
		"11 12 bCRLF|⋯|40 − z|No newline at the end|41 + ‹U+202E›"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}
