package widgets

import (
	"image"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
)

// A stage is an app with one window, whose objects the test puts in sight and has forgotten.
type stage struct {
	fyne.App
	driver *stageDriver
}

func (s stage) Driver() fyne.Driver { return s.driver }

type stageDriver struct {
	fyne.Driver
	surface   *stageCanvas
	forgotten fyne.CanvasObject
}

func (d *stageDriver) AllWindows() []fyne.Window {
	return []fyne.Window{stageWindow{surface: d.surface}}
}

func (d *stageDriver) CanvasForObject(object fyne.CanvasObject) fyne.Canvas {
	if object == d.forgotten {
		return nil
	}
	return d.surface
}

type stageWindow struct {
	fyne.Window
	surface fyne.Canvas
}

func (w stageWindow) Canvas() fyne.Canvas { return w.surface }

type stageCanvas struct {
	fyne.Canvas
	content            fyne.CanvasObject
	inSight, refreshed []fyne.CanvasObject
}

func (c *stageCanvas) Content() fyne.CanvasObject { return c.content }

func (c *stageCanvas) Refresh(object fyne.CanvasObject) { c.refreshed = append(c.refreshed, object) }

func (c *stageCanvas) WalkTrees(before, _ func(stageNode, fyne.Position)) {
	for _, object := range c.inSight {
		before(stageNode{object}, fyne.Position{})
	}
}

type stageNode struct{ object fyne.CanvasObject }

func (n stageNode) Obj() fyne.CanvasObject { return n.object }

func TestTheKeeperRefreshesOnlyWhatHasLeftSightOrBeenForgotten(t *testing.T) {
	app := test.NewTempApp(t)
	surface := &stageCanvas{content: &canvas.Rectangle{}}
	driver := &stageDriver{Driver: app.Driver(), surface: surface}
	fyne.SetCurrentApp(stage{app, driver})
	activeRefresher = &refresher{driver: driver, textured: map[*canvas.Raster]bool{}}
	defer func() { activeRefresher = nil }()
	refreshes := func(when string, want ...fyne.CanvasObject) {
		t.Helper()
		surface.refreshed = nil
		activeRefresher.renew()
		if !slices.Equal(surface.refreshed, want) {
			t.Errorf("%s, it refreshed %v", when, surface.refreshed)
		}
	}

	raster := NewRaster(func(int, int) image.Image { return nil })
	raster.Generator(1, 1)
	surface.inSight = []fyne.CanvasObject{raster}
	refreshes("with a raster in sight")
	surface.inSight = nil
	refreshes("once the raster had left sight", raster)
	refreshes("after its texture was freed")

	driver.forgotten = &canvas.Text{}
	surface.inSight = []fyne.CanvasObject{driver.forgotten}
	refreshes("with a forgotten text in sight", surface.content)
}
