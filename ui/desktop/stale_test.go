//go:build linux && cgo

package desktop_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"
	"time"
	_ "unsafe" // for go:linkname

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/test/agenttest"
	"skerry/ui/widgets"
)

// sceneVariable makes the test program run [showScene] in place of the tests. Its value names the object that changes.
const sceneVariable = "SKERRY_TEST_SCENE"

// Fyne cleans its caches at most every ten seconds. Clearing this spares the test that wait.
//
//go:linkname lastClean fyne.io/fyne/v2/internal/cache.lastClean
var lastClean time.Time

func TestAChangeIsDrawnAfterAnObjectWasLeftAloneForLongerThanFyneRemembers(t *testing.T) {
	t.Parallel()
	for _, changing := range []string{"icon", "rectangle"} {
		t.Run(changing, func(t *testing.T) {
			t.Parallel()
			d := agenttest.NewBox(t).StartDesktop()
			program, err := os.Executable()
			agenttest.Must(t, err)
			d.Env = append(d.Env, "FYNE_CACHE=1s", sceneVariable+"="+changing)
			scene := d.Start(d.Command(program))
			agenttest.Eventually(t, "it has changed", func() bool { return strings.Contains(scene.Output(), "changed") })
			centre := middle(d.Frame("Scene"))
			agenttest.Eventually(t, "the change is drawn", func() bool {
				return d.Pixel(centre) == color.RGBA{G: 0xff, A: 0xff}
			})
		})
	}
}

// showScene paints a window at every frame until Fyne has forgotten what was left alone in it.
// It then lets the window rest, and turns one object from red to green.
func showScene(changing string) {
	red := color.NRGBA{R: 0xff, A: 0xff}
	green := color.NRGBA{G: 0xff, A: 0xff}
	scene := app.New()
	widgets.KeepRefreshing(scene.Driver(), widgets.FyneLoop{})

	icon := widgets.NewIcon(widgets.Dot, red)
	rectangle := canvas.NewRectangle(red)
	busy := widgets.NewRaster(func(int, int) image.Image { return image.NewRGBA(image.Rect(0, 0, 1, 1)) })
	content := container.NewStack(busy, rectangle)
	if changing == "icon" {
		content.Add(icon)
	}
	window := scene.NewWindow("Scene")
	window.SetContent(content)
	window.Resize(fyne.NewSquareSize(100))

	// Fyne forgets this widget, which is in no window, along with the rest. It then destroys the widget's renderer.
	witness := &witness{}
	witness.ExtendBaseWidget(witness)
	const settled = 10 // frames, by which the window has its size
	frames := 0
	var painting *fyne.Animation
	painting = fyne.NewAnimation(time.Hour, func(float32) {
		lastClean = time.Time{}
		frames++
		if frames == settled {
			content.Refresh()
			witness.Refresh()
		}
		if !witness.forgotten {
			busy.Refresh()
			return
		}
		painting.Stop()
		if changing == "rectangle" {
			rectangle.FillColor = green
			rectangle.Refresh()
		} else {
			icon.Set(widgets.Dot, green)
		}
		fmt.Println("changed")
	})
	scene.Lifecycle().SetOnStarted(painting.Start)
	window.ShowAndRun()
}

type witness struct {
	widget.BaseWidget
	forgotten bool
}

func (w *witness) CreateRenderer() fyne.WidgetRenderer {
	return &witnessRenderer{widget.NewSimpleRenderer(canvas.NewRectangle(color.Black)), w}
}

type witnessRenderer struct {
	fyne.WidgetRenderer
	witness *witness
}

func (r *witnessRenderer) Destroy() { r.witness.forgotten = true }
