package widgets_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

func TestALongParagraphIsShownInPiecesButWrittenAndCopiedWhole(t *testing.T) {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	editor := widgets.NewEditor()
	test.NewTempWindow(t, editor.Field).Resize(fyne.NewSize(400, 200))
	head := "One\n" + strings.Repeat("wörd and ", 60)
	tail := strings.Repeat("x", 250) + "\nend"
	editor.Write(head+tail, len([]rune(head)))
	is := func(want string, caret int) {
		t.Helper()
		if editor.Written() != want || editor.Caret() != caret {
			t.Fatalf("the caret is at %d, want %d, in %q", editor.Caret(), caret, editor.Written())
		}
		for line := range strings.Lines(editor.Text) {
			if len([]rune(line)) > 401 {
				t.Fatalf("Fyne has to wrap %d bytes at once", len(line))
			}
		}
	}
	is(head+tail, len([]rune(head)))

	for _, letter := range strings.Repeat("so on ", 40) {
		editor.TypedRune(letter)
		head += string(letter)
		is(head+tail, len([]rune(head)))
	}
	editor.TypedShortcut(&fyne.ShortcutSelectAll{})
	editor.TypedShortcut(&fyne.ShortcutCut{Clipboard: app.Clipboard()})
	if app.Clipboard().Content() != head+tail {
		t.Errorf("it cut %q", app.Clipboard().Content())
	}
	is("", 0)

	editor.Write("first", 0)
	editor.TypedShortcut(&fyne.ShortcutSelectAll{})
	editor.Write("second", 6)
	editor.TypedRune('!')
	is("second!", 7)
}
