package widgets_test

import (
	"image/color"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets"
)

func TestATextThatKeepsItsEndIsCutAtTheFront(t *testing.T) {
	test.NewTempApp(t)
	text := widgets.NewText("~/src/a-long-project/auth/token.go", widgets.Body, color.White).KeepEnd()
	text.Resize(fyne.NewSize(widgets.Body.Width("…ject/auth/token.go"), 20))
	drawn := test.TempWidgetRenderer(t, text).Objects()[0].(*canvas.Text)
	if drawn.Text != "…/auth/token.go" {
		t.Errorf("it shows %q", drawn.Text)
	}
}
