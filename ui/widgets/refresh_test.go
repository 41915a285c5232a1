package widgets

import (
	"image"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
)

// A fakeApp has one window. The test decides which objects are in sight, and which one the driver has forgotten.
type fakeApp struct {
	fyne.App
	driver *fakeDriver
}

func (a fakeApp) Driver() fyne.Driver { return a.driver }

type fakeDriver struct {
	fyne.Driver
	surface   *fakeCanvas
	forgotten fyne.CanvasObject
}

func (d *fakeDriver) AllWindows() []fyne.Window {
	return []fyne.Window{fakeWindow{surface: d.surface}}
}

func (d *fakeDriver) CanvasForObject(object fyne.CanvasObject) fyne.Canvas {
	if object == d.forgotten {
		return nil
	}
	return d.surface
}

type fakeWindow struct {
	fyne.Window
	surface fyne.Canvas
}

func (w fakeWindow) Canvas() fyne.Canvas { return w.surface }

type fakeCanvas struct {
	fyne.Canvas
	content            fyne.CanvasObject
	inSight, refreshed []fyne.CanvasObject
}

func (c *fakeCanvas) Content() fyne.CanvasObject { return c.content }

func (c *fakeCanvas) Refresh(object fyne.CanvasObject) { c.refreshed = append(c.refreshed, object) }

func (c *fakeCanvas) WalkTrees(before, _ func(fakeNode, fyne.Position)) {
	for _, object := range c.inSight {
		before(fakeNode{object}, fyne.Position{})
	}
}

type fakeNode struct{ object fyne.CanvasObject }

func (n fakeNode) Obj() fyne.CanvasObject { return n.object }

func TestTheRefresherRefreshesOnlyWhatHasLeftSightOrBeenForgotten(t *testing.T) {
	app := test.NewTempApp(t)
	surface := &fakeCanvas{content: &canvas.Rectangle{}}
	driver := &fakeDriver{Driver: app.Driver(), surface: surface}
	fyne.SetCurrentApp(fakeApp{app, driver})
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
