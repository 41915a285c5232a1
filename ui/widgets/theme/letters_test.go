package theme_test

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets/theme"
)

func TestTextNeedsFallbacksOnlyForLettersThatSkerryLacks(t *testing.T) {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	var ascii []rune
	for letter := ' '; letter <= '~'; letter++ {
		ascii = append(ascii, letter)
	}
	for _, style := range []fyne.TextStyle{{}, {Bold: true}, {Monospace: true}, {Monospace: true, Bold: true}} {
		for _, text := range []string{"", string(ascii), "größer · déjà…", "Нужен ответ"} {
			source := theme.FontSource(text, style)
			if source == nil {
				t.Fatalf("%q in %+v needs fallbacks", text, style)
			}
			alone, _ := app.Driver().RenderedTextSize(text, theme.TextSize, style, source)
			if usual := fyne.MeasureText(text, theme.TextSize, style); alone != usual {
				t.Errorf("%q in %+v measures %v, and %v with fallbacks", text, style, alone, usual)
			}
		}
		for _, text := range []string{"Done 🎉", "完了", "a\tb"} {
			if theme.FontSource(text, style) != nil {
				t.Errorf("%q in %+v gets no fallbacks", text, style)
			}
		}
	}
	if theme.FontSource("aside", fyne.TextStyle{Italic: true}) != nil {
		t.Error("italics get an upright typeface")
	}
}
