package widgets_test

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

func TestATablesKeysPassOverHeadingsAndNeverOpenARowThatHasGone(t *testing.T) {
	test.NewTempApp(t)
	table := widgets.NewTable(theme.Dark, 16)
	window := test.NewTempWindow(t, table.Content)
	window.Resize(fyne.NewSize(300, 200))
	opened := ""
	row := func(id string) widgets.TableRow {
		r := widgets.TextRow(id, false, widgets.Cell{Text: id, Face: widgets.Body})
		r.Open = func() { opened += id }
		return r
	}
	press := func(names ...fyne.KeyName) {
		for _, name := range names {
			window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: name})
		}
	}
	heading := widgets.TextRow("heading", true, widgets.Cell{Face: widgets.Caption})
	table.Set([]widgets.TableRow{row("a"), heading, row("b")})
	table.Focus()
	press(fyne.KeyDown, fyne.KeyReturn)
	table.Set([]widgets.TableRow{row("a")})
	press(fyne.KeyReturn)
	if opened != "b" {
		t.Errorf("it opened %q", opened)
	}
}
