package widgets

import (
	"image"
	"os"
	"reflect"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// A refresher stops Fyne from losing refreshes.
//
// Fyne forgets which window an object is in once nothing has asked for a minute, and painting does not count as
// asking. It then drops the object's refreshes until that window is next painted. Text and shapes are only late,
// but a raster keeps its old texture for good. So the refresher asks in time.
type refresher struct {
	driver fyne.Driver
	// textured holds the rasters that Fyne has a texture of.
	textured map[*canvas.Raster]bool
}

// activeRefresher is nil until [KeepRefreshing] is called. It is used only on the loop.
var activeRefresher *refresher

// KeepRefreshing makes sure that refreshes reach the screen. An app calls it once, before it runs.
func KeepRefreshing(driver fyne.Driver, loop Loop) {
	const roundsInALife = 6
	activeRefresher = &refresher{driver: driver, textured: map[*canvas.Raster]bool{}}
	period := cacheLife() / roundsInALife
	var round func()
	round = func() {
		activeRefresher.renew()
		loop.After(period, round)
	}
	loop.After(period, round)
}

// cacheLife is how long Fyne remembers an object.
func cacheLife() time.Duration {
	life, err := time.ParseDuration(os.Getenv("FYNE_CACHE"))
	if err != nil || life <= 0 {
		return time.Minute
	}
	return life
}

// NewRaster is [canvas.NewRaster] for a raster that never goes stale, even if it changes while out of sight.
func NewRaster(generate func(width, height int) image.Image) *canvas.Raster {
	raster := &canvas.Raster{}
	raster.Generator = func(width, height int) image.Image {
		if activeRefresher != nil {
			activeRefresher.driver.CanvasForObject(raster) // asking keeps Fyne from forgetting the raster
			activeRefresher.textured[raster] = true
		}
		return generate(width, height)
	}
	return raster
}

// renew asks Fyne about every object in sight, and frees the textures of the rasters that are out of sight.
func (r *refresher) renew() {
	inSight := map[*canvas.Raster]bool{}
	for _, window := range r.driver.AllWindows() {
		surface := window.Canvas()
		forgotten := false
		walkVisible(surface, func(object fyne.CanvasObject) {
			if r.driver.CanvasForObject(object) == nil {
				forgotten = true
			}
			if raster, ok := object.(*canvas.Raster); ok {
				inSight[raster] = true
			}
		})
		// An object can come back into sight just before it is forgotten. Only painting makes it known again.
		if forgotten {
			surface.Refresh(surface.Content())
		}
	}
	for raster := range r.textured {
		if !inSight[raster] {
			raster.Refresh() // this frees the texture, while Fyne still knows the raster's window
			delete(r.textured, raster)
		}
	}
}

// walkVisible visits all that a canvas shows, down to the parts of its widgets and overlays.
// It needs reflection because the callback of Fyne's WalkTrees takes an internal type.
func walkVisible(surface fyne.Canvas, visit func(fyne.CanvasObject)) {
	type node interface{ Obj() fyne.CanvasObject }
	if surface.Content() == nil {
		return
	}
	walk := reflect.ValueOf(surface).MethodByName("WalkTrees")
	callback := walk.Type().In(0)
	before := reflect.MakeFunc(callback, func(arguments []reflect.Value) []reflect.Value {
		visit(arguments[0].Interface().(node).Obj())
		return nil
	})
	walk.Call([]reflect.Value{before, reflect.Zero(callback)})
}
