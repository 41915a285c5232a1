package diffview

import (
	"bytes"
	"image"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"skerry/ui/present"
	"skerry/ui/widgets/theme"
)

func TestWrappingLosesNothingAndNothingSticksOut(t *testing.T) {
	measure := func(r rune) float32 { return map[bool]float32{false: 1, true: 9}[r == '﷽'] }
	for _, text := range []string{"", "short", strings.Repeat("word ", 40), strings.Repeat("x", 99), strings.Repeat("﷽", 9) + " && rm x", strings.Repeat(" ", 90) + "rm x"} {
		joined := ""
		for _, r := range wrap([]present.Line{{Text: text}}, 30, measure) {
			var width float32
			for _, letter := range r.Text {
				width += measure(letter)
			}
			joined += r.Text
			if width > 30 {
				t.Errorf("%q is %v wide", r.Text, width)
			}
		}
		if joined != text {
			t.Errorf("%q became %q", text, joined)
		}
	}
}

func TestADiffIsNumberedAsTheNewFile(t *testing.T) {
	got := present.DiffLines("@@ -7,2 +9,2 @@\n same\r\n-old\n+new\n\\ No newline\n@@ func f\n+x\ty\r!\n")
	want := []present.Line{
		{Text: "same", Number: 9, Kind: present.ContextLine},
		{Text: "old", Kind: present.RemovedLine},
		{Text: "new", Number: 10, Kind: present.AddedLine},
		{Text: " No newline", Kind: present.AsideLine},
		{Text: "⋯ func f", Kind: present.AsideLine},
		{Text: "x    y‹U+000D›!", Kind: present.AddedLine},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

// A character that leaves no mark makes one command read as another.
func TestEveryCharacterOfACommandLeavesAMark(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	for _, scale := range []float32{1, 1.3, 2} {
		draw := func(text string) []byte {
			canvas := software.NewCanvas()
			canvas.SetScale(scale)
			canvas.SetContent(New(theme.Dark, present.TextLines(text, present.PlainLine), 60, 1))
			canvas.Resize(fyne.NewSize(68, 42))
			return canvas.Capture().(*image.NRGBA).Pix
		}
		blank := draw(" ")
		for r := '!'; r <= '~'; r++ {
			if bytes.Equal(draw(string(r)), blank) {
				t.Errorf("%q is invisible at scale %v", r, scale)
			}
		}
	}
}
