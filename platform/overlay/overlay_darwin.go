package overlay

import (
	"image"

	"github.com/ebitengine/purego/objc"

	"skerry/platform/cocoa"
)

// AppKit's numbers.
const (
	aboveMenuBar       = 25
	nonactivatingPanel = uint(1 << 7)
	everySpace         = uint(
		1<<0 | 1<<4 | 1<<6 | 1<<8,
	) // also a full-screen one, still under Mission Control, and out of the window cycle
	accessoryApp = 1 // with no place in the Dock or Cmd+Tab

	trackEntering, trackMoving = uint(0x01), uint(0x02)
	trackAlways                = uint(0x80 | 0x200) // while another app is active, and at any size
)

var setClass = cocoa.Function[func(cocoa.Object, objc.Class) objc.Class]("object_setClass")

type window struct {
	cocoa.Object
	typing bool
}

// Adopt takes over a window that has not been shown yet. It stays invisible until it is placed.
// Only a panel can take clicks and keys while another app stays active, so it becomes one.
func Adopt(handle uintptr, events Events) Overlay {
	w := &window{Object: cocoa.Object(handle)}
	post := startReporter(events)
	on := func(selector string, report func()) objc.MethodDef {
		return objc.MethodDef{Cmd: objc.RegisterName(selector), Fn: func(objc.ID, objc.SEL, objc.ID) { post(report) }}
	}
	panel, err := objc.RegisterClass("SkerryIsland", objc.Class(cocoa.Class("NSPanel")), nil, nil, []objc.MethodDef{
		{Cmd: objc.RegisterName("canBecomeKeyWindow"), Fn: func(objc.ID, objc.SEL) bool { return w.typing }},
		on(
			"mouseEntered:",
			func() { events.Pointer(true) },
		),
		on("mouseExited:", func() { events.Pointer(false) }),
		on("screensChanged:", events.Screens),
	})
	cocoa.OnMain(func() {
		if err == nil {
			setClass()(w.Object, panel)
			w.Send("setStyleMask:", cocoa.Get[uint](w.Object, "styleMask")|nonactivatingPanel)
			cocoa.Class("NSNotificationCenter").Send("defaultCenter").Send("addObserver:selector:name:object:",
				w.Object, objc.RegisterName("screensChanged:"), cocoa.String("NSApplicationDidChangeScreenParametersNotification"), cocoa.Object(0))
		}
		if w.Knows("_setPreventsActivation:") { // AppKit tells the window server only when a panel is made
			w.Send("_setPreventsActivation:", true)
		}
		w.Send("setHidesOnDeactivate:", false)
		w.Send("setCanHide:", false) // or a shortcut could answer a card that Cmd+H has hidden
		w.Send("setHasShadow:", false)
		// GLFW follows the pointer only in the key window, and Fyne would take a click for one at its last known place.
		view := w.Send("contentView")
		for owner, options := range map[cocoa.Object]uint{view: trackMoving, w.Object: trackEntering} {
			view.Send(
				"addTrackingArea:",
				cocoa.Class("NSTrackingArea").
					Send("alloc").
					Send("initWithRect:options:owner:userInfo:", cocoa.Rect{}, options|trackAlways, owner, cocoa.Object(0)),
			)
		}
		w.Send("makeFirstResponder:", view)
		cocoa.App().Send("setActivationPolicy:", accessoryApp)
	})
	w.Prepare()
	return w
}

func (w *window) Prepare() {
	w.Send("setLevel:", aboveMenuBar)
	w.Send("setCollectionBehavior:", everySpace)
	w.Conceal()
}

// Place needs no shape: clicks go through what is transparent.
func (w *window) Place(frame image.Rectangle, _ int) {
	at := Flip(frame, primaryHeight())
	w.Send(
		"setFrame:display:",
		cocoa.Rect{X: float64(at.Min.X), Y: float64(at.Min.Y), Width: float64(at.Dx()), Height: float64(at.Dy())},
		true,
	)
	w.Send("setAlphaValue:", 1.0)
	w.Send("orderFrontRegardless")
}

func (w *window) Conceal() { w.Send("setAlphaValue:", 0.0) }

func primaryHeight() (height int) {
	cocoa.Pool(func() {
		height = cocoa.Get[cocoa.Rect](cocoa.Class("NSScreen").Send("screens").Send("firstObject"), "frame").Rectangle().Dy()
	})
	return height
}

func (*window) Screens() (screens []Screen) {
	cocoa.Pool(func() {
		for _, screen := range cocoa.Class("NSScreen").Send("screens").Items() {
			area := func(selector string) image.Rectangle {
				return Flip(cocoa.Get[cocoa.Rect](screen, selector).Rectangle(), primaryHeight())
			}
			s := Screen{Whole: area("frame"), Free: area("visibleFrame")}
			if screen.Knows("auxiliaryTopLeftArea") {
				s.Notch = Between(s.Whole, area("auxiliaryTopLeftArea").Size(), area("auxiliaryTopRightArea").Size())
			}
			screens = append(screens, s)
		}
	})
	return orPlaceholder(screens)
}

func (*window) Pointer() image.Point {
	at := cocoa.Get[cocoa.Point](cocoa.Class("NSEvent"), "mouseLocation")
	return image.Pt(int(at.X), primaryHeight()-int(at.Y))
}

func (w *window) TakeKeyboard() {
	w.typing = true
	w.Send("makeKeyWindow")
}

// ReturnKeyboard takes the panel away for an instant. The active app, which never changed, then has the keys again.
func (w *window) ReturnKeyboard() {
	w.typing = false
	if cocoa.Get[bool](w.Object, "isKeyWindow") {
		w.Send("orderOut:", cocoa.Object(0))
		w.Send("orderFrontRegardless")
	}
}
