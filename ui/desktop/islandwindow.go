//go:build cgo

package desktop

import (
	"image"
	"math"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynedesktop "fyne.io/fyne/v2/driver/desktop"
	"github.com/go-gl/glfw/v3.3/glfw"

	"skerry/core"
	"skerry/platform/desk"
	"skerry/platform/overlay"
	"skerry/ui/desktop/island"
	"skerry/ui/views/sendfiles"
	"skerry/ui/widgets"
)

const (
	islandTitle = "Skerry island" // scripts and window rules go by it, so it is not translated
	resizeTime  = 150 * time.Millisecond
	typingPause = 2 * time.Second // after which the user has finished their sentence
	topGap      = 6
	// placeTime is how long the window manager gets to move the window, and Fyne to hear of it.
	placeTime = 500 * time.Millisecond
)

// islandWindow is the island's native window. It implements [island.Surface].
type islandWindow struct {
	env     widgets.Env
	window  fyne.Window
	island  *island.Island
	overlay overlay.Overlay
	// covered says that a full-screen app has the island's screen, and changed is called when that changes.
	covered     bool
	changed     func()
	coverChecks chan image.Rectangle // the screen to check next
	scale       float32

	saved, spot spot // where the settings put the island, and where it is
	screens     []overlay.Screen
	size, goal  fyne.Size
	resizing    *fyne.Animation
	pause       widgets.Alarm // until the keyboard goes back
	placedAt    time.Time
	hovered     bool
	hasKeyboard bool
	dragging    bool
	grip        int // from the island's middle to the pointer that drags it
}

// A spot is a screen, counted from 1, and a share of its width.
type spot struct {
	screen int
	share  float64
}

func newIslandWindow(a fyne.App, env widgets.Env, changed func()) *islandWindow {
	w := &islandWindow{
		env:         env,
		changed:     changed,
		coverChecks: make(chan image.Rectangle, 1),
		window:      a.Driver().(fynedesktop.Driver).CreateSplashWindow(),
	}
	w.window.SetTitle(islandTitle)
	w.window.SetCloseIntercept(func() {})
	w.window.Canvas().SetOnTypedKey(w.swallow)
	go w.watchCover()
	return w
}

func (w *islandWindow) setIsland(i *island.Island, settings func() core.Settings) {
	w.window.SetOnDropped(func(_ fyne.Position, items []fyne.URI) {
		i.Offer(sendfiles.Dropped(items).Noting(settings()))
	})
	w.island = i
	w.window.SetContent(container.New(beforeShowing(w.adopt), i.Content()))
}

// beforeShowing is a layout that makes a call whenever it is measured. Fyne creates a window and shows it in one go,
// and measuring is all that it does in between.
type beforeShowing func()

func (call beforeShowing) MinSize(objects []fyne.CanvasObject) fyne.Size {
	call()
	return objects[0].MinSize()
}

func (beforeShowing) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// adopt takes over the native window as soon as there is one. After that it follows changes of scale.
func (w *islandWindow) adopt() {
	if w.overlay != nil {
		if scale := w.window.Canvas().Scale(); scale != w.scale { // the window has moved to another screen
			w.scale = scale
			w.env.Do(func() { w.place(w.size) })
		}
		return
	}
	if handle := handleOf(w.window); handle != 0 {
		w.overlay = overlay.Adopt(handle, overlay.Events{
			Pointer: func(inside bool) { w.env.Do(func() { w.hover(inside) }) },
			Screens: func() { w.env.Do(w.findScreens) },
			Windows: func() { w.env.Do(w.lookForCover) },
		})
	}
}

func (w *islandWindow) hover(inside bool) {
	w.hovered = inside
	w.island.Hover(inside)
}

// atRest reports whether the pointer is away from the window, and the window has been drawn where it was last put.
func (w *islandWindow) atRest() bool {
	return !w.hovered && !w.dragging && time.Since(w.placedAt) > placeTime
}

func (w *islandWindow) lookForCover() {
	if len(w.screens) > 0 {
		core.SendLatest(w.coverChecks, w.screen().Whole)
	}
}

// watchCover asks about other programs' windows off the loop, since that takes many round trips.
func (w *islandWindow) watchCover() {
	was := false
	for screen := range w.coverChecks {
		if covered := desk.Covered(desk.Windows(), screen); covered != was {
			was = covered
			w.env.Do(func() {
				w.covered = covered
				w.changed()
			})
		}
	}
}

// create makes the window, and leaves it hidden.
// GLFW keeps a hint for every later window, so those for the island alone are set back.
func (w *islandWindow) create() {
	// Fyne clears a depth buffer at every frame, and never uses it.
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	setHints := func(transparent, takesFocus int) {
		glfw.WindowHint(glfw.TransparentFramebuffer, transparent)
		glfw.WindowHint(glfw.FocusOnShow, takesFocus)
		glfw.WindowHint(glfw.Focused, takesFocus)
	}
	setHints(glfw.True, glfw.False)
	w.window.Show()
	setHints(glfw.False, glfw.True)
	glfw.WindowHint(glfw.AlphaBits, 0) // only the island shows what is behind it
	w.window.Hide()
	w.findScreens()
}

func (w *islandWindow) findScreens() {
	w.screens = w.overlay.Screens()
	w.place(w.size)
	w.lookForCover()
}

// applySettings moves the island when the settings say so.
func (w *islandWindow) applySettings(settings core.Settings) {
	if w.overlay == nil {
		w.create()
	}
	saved := spot{screen: settings.IslandScreen, share: settings.IslandPosition}
	if saved != w.saved {
		w.saved = saved
		w.spot = saved
		w.findScreens()
	}
}

func (w *islandWindow) screen() overlay.Screen {
	if w.spot.screen < 1 || w.spot.screen > len(w.screens) {
		return w.screens[0]
	}
	return w.screens[w.spot.screen-1]
}

func (w *islandWindow) pixels(points float32) int {
	return int(math.Ceil(float64(points * w.window.Canvas().Scale())))
}

func (w *islandWindow) placement() overlay.Placement {
	size := image.Pt(w.pixels(w.size.Width), w.pixels(w.size.Height))
	return overlay.Arrange(w.screen(), w.spot.share, size, w.pixels(topGap))
}

func (w *islandWindow) place(size fyne.Size) {
	w.size = size
	w.placedAt = time.Now()
	if !size.IsZero() {
		at := w.placement()
		top := float32(at.Top) / w.window.Canvas().Scale()
		w.island.Mount(island.Mount{Hugs: at.Hugs, Beside: at.Beside, Top: top})
		w.overlay.Place(at.Frame, w.pixels(island.Radius(size.Height)))
	}
}

func (w *islandWindow) Fit(goal fyne.Size) {
	if goal == w.goal {
		return
	}
	w.goal = goal
	if w.resizing != nil {
		w.resizing.Stop()
	}
	from := w.size
	switch {
	case goal.IsZero():
		w.size = goal
		w.overlay.Conceal()
		if !w.pause.Pending() { // hiding would lose the keyboard
			w.window.Hide()
		}
	case from.IsZero():
		w.overlay.Prepare()
		w.window.Resize(goal)
		w.window.Show()
		w.size = goal
		w.findScreens()
	default:
		w.resizing = &fyne.Animation{Duration: resizeTime, Curve: fyne.AnimationEaseOut, Tick: func(done float32) {
			if w.goal == goal {
				width := from.Width + (goal.Width-from.Width)*done
				height := from.Height + (goal.Height-from.Height)*done
				w.place(fyne.NewSize(width, height))
			}
		}}
		w.placedAt = time.Now()
		w.resizing.Start()
	}
}

func (w *islandWindow) ScreenHeight() float32 { return w.screenSize().Height }

// screenSize gives the room on the island's screen, in points.
func (w *islandWindow) screenSize() fyne.Size {
	free := w.screen().Free
	scale := w.window.Canvas().Scale()
	return fyne.NewSize(float32(free.Dx())/scale, float32(free.Dy())/scale)
}

func (w *islandWindow) Take(field fyne.Focusable) {
	w.pause.Stop()
	w.hasKeyboard = true
	w.overlay.TakeKeyboard()
	w.window.Canvas().Focus(field)
}

func (w *islandWindow) Return() {
	w.pause.Stop()
	w.window.Canvas().Unfocus()
	w.hasKeyboard = false
	w.overlay.ReturnKeyboard()
	if w.goal.IsZero() {
		w.window.Hide()
	}
}

func (w *islandWindow) ReturnAtPause() {
	w.window.Canvas().Unfocus()
	w.pause.Set(w.env, typingPause, w.Return)
}

// swallow drops a key that no field took. While the user types on, the keyboard does not go back.
func (w *islandWindow) swallow(*fyne.KeyEvent) {
	if w.pause.Pending() {
		w.ReturnAtPause()
	}
}

func (w *islandWindow) Drag() {
	pointer := w.overlay.Pointer()
	if !w.dragging {
		w.dragging = true
		frame := w.placement().Frame
		middle := (frame.Min.X + frame.Max.X) / 2
		w.grip = min(max(pointer.X, frame.Min.X), frame.Max.X) - middle
	}
	if at := slices.IndexFunc(w.screens, func(s overlay.Screen) bool { return pointer.In(s.Whole) }); at >= 0 {
		w.spot.screen = at + 1
	}
	w.spot.share = overlay.Share(w.screen().Free, pointer.X-w.grip)
	w.place(w.size)
}

func (w *islandWindow) Drop() {
	w.dragging = false
	dropped := w.spot
	screenChanged := w.spot.screen != w.saved.screen
	position := strconv.FormatFloat(dropped.share, 'f', -1, 64)
	w.env.Send(core.SetSetting{Key: "island_position", Value: position}, nil)
	if screenChanged {
		w.env.Send(core.SetSetting{Key: "island_screen", Value: strconv.Itoa(dropped.screen)}, nil)
	}
}
