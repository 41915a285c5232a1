package textview_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const fiveColumns = `| Name | Kind | Calls | Owner | Remark |
|---|---|--:|---|---|
| login | route | 7 | [ann](https://a.example) | Compares the token before it has been decoded, which is the bug |
| logout | | 1200 | bob | Fine |`

func document(t *testing.T, source string, width float32) *textview.View {
	lines := func() []textview.Line { return textview.Markdown(theme.Dark, source) }
	view := show(t, textview.Lazy([]func() []textview.Line{lines}), false)
	view.Resize(fyne.NewSize(width, 600))
	return view
}

func textStarting(t *testing.T, view *textview.View, start string) *canvas.Text {
	t.Helper()
	for _, text := range drawn(view) {
		if strings.HasPrefix(text.Text, start) {
			return text
		}
	}
	t.Fatalf("%q is not drawn", start)
	return nil
}

func objectsOf[T any](view *textview.View) (found []T) {
	for _, object := range test.WidgetRenderer(view).Objects() {
		if match, ok := object.(T); ok {
			found = append(found, match)
		}
	}
	return found
}

func TestATableHasColumnsWhoseCellsWrapAndWhoseLinksWork(t *testing.T) {
	view := document(t, fiveColumns, 400)
	at := func(start string) fyne.Position { return textStarting(t, view, start).Position() }
	if at("Name").Y != at("Remark").Y || at("login").Y != at("Compares").Y || at("Owner").X != at("bob").X {
		t.Error("the cells are not in rows and columns")
	}
	if at("7").X <= at("1200").X {
		t.Error("the numbers are not at the right")
	}
	for _, text := range drawn(view) {
		if text.Position().X+text.Size().Width > 401 {
			t.Errorf("%q sticks out", text.Text)
		}
	}
	followed := ""
	view.OnLink = func(address string) { followed = address }
	view.Tapped(&fyne.PointEvent{Position: at("ann").AddXY(3, 8)})
	if followed != "https://a.example" {
		t.Errorf("the link led to %q", followed)
	}
	view.TypedShortcut(&fyne.ShortcutSelectAll{})
	if !strings.HasSuffix(view.Selected(), "\nlogout\t\t1200\tbob\tFine") {
		t.Errorf("it is copied as %q", view.Selected())
	}
}

func TestATableWithNoRoomForColumnsPutsEachValueBesideItsHeading(t *testing.T) {
	view := document(t, fiveColumns, 200)
	if textStarting(t, view, "Owner").Position().Y != textStarting(t, view, "ann").Position().Y {
		t.Error("the value is not beside its heading")
	}
}

func TestTasksHaveBoxesAndAQuoteHasOneBar(t *testing.T) {
	lines := textview.Markdown(theme.Dark, "- [x] done\n- [ ] to do\n- plain")
	if lines[0].Mark != widgets.TickedBox || lines[1].Mark != widgets.Box || lines[2].Mark != "" {
		t.Errorf("the marks are %+v", lines)
	}
	bars := objectsOf[*canvas.Rectangle](document(t, "> one\n>\n> two", 300))
	if len(bars) != 2 || bars[0].Position().Y+bars[0].Size().Height != bars[1].Position().Y {
		t.Errorf("the bar is %+v", bars)
	}
}

func TestCodeIsCopiedWithAClickOrTheKeyboardAndHidesNothing(t *testing.T) {
	view := document(t, "Run:\n```\nmake\n\ttest\x1b\n```", 300)
	clipboard := fyne.CurrentApp().Clipboard()
	view.Tapped(&fyne.PointEvent{Position: objectsOf[*widgets.Icon](view)[0].Position().AddXY(7, 7)})
	if clipboard.Content() != "make\n\ttest‹U+001B›" {
		t.Errorf("a click copied %q", clipboard.Content())
	}
	clipboard.SetContent("")
	view.TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
	view.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if !strings.HasPrefix(clipboard.Content(), "make") {
		t.Errorf("the keys copied %q", clipboard.Content())
	}
}

func TestAWideViewKeepsItsMeasureAndMarksWords(t *testing.T) {
	view := document(t, "An Expired token", 1000)
	view.Widest = 600
	view.MarkWords("expired")
	view.Refresh()
	marks := objectsOf[*canvas.Rectangle](view)
	if x := textStarting(t, view, "An").Position().X; x != 200 || len(marks) != 1 || marks[0].Position().X < 210 {
		t.Errorf("the text is at %v, with the marks %+v", x, marks)
	}
}
