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
	// everySpace puts a window on all spaces, including full-screen ones. The window stays in place under
	// Mission Control, and is left out of the window cycle.
	everySpace   = uint(1<<0 | 1<<4 | 1<<6 | 1<<8)
	accessoryApp = 1 // an app with no place in the Dock or in Cmd+Tab

	trackEntering = uint(0x01)
	trackMoving   = uint(0x02)
	trackAlways   = uint(0x80 | 0x200) // also while another app is active, and at any size
)

var setClass = cocoa.Function[func(cocoa.Object, objc.Class) objc.Class]("object_setClass")

type window struct {
	cocoa.Object
	typing bool
}

// Adopt takes over a window that has not been shown yet. The window stays invisible until it is placed. It
// becomes a panel, because only a panel can take clicks and keys while another app stays active.
func Adopt(handle uintptr, events Events) Overlay {
	w := &window{Object: cocoa.Object(handle)}
	panel, err := w.registerPanelClass(events)
	cocoa.OnMain(func() {
		if err == nil {
			w.becomePanel(panel)
		}
		if w.Knows("_setPreventsActivation:") { // AppKit tells the window server this only when it creates a panel
			w.Send("_setPreventsActivation:", true)
		}
		w.Send("setHidesOnDeactivate:", false)
		w.Send("setCanHide:", false) // otherwise a shortcut could answer a card that Cmd+H has hidden
		w.Send("setHasShadow:", false)
		// GLFW follows the pointer only in the key window, and Fyne would place a click at the pointer's last known place.
		view := w.Send("contentView")
		track(view, view, trackMoving)
		track(view, w.Object, trackEntering)
		w.Send("makeFirstResponder:", view)
		cocoa.App().Send("setActivationPolicy:", accessoryApp)
	})
	w.Prepare()
	return w
}

// registerPanelClass makes a subclass of NSPanel that reports events, and takes the keyboard only while w is typing.
func (w *window) registerPanelClass(events Events) (objc.Class, error) {
	post := startReporter(events)
	on := func(selector string, report func()) objc.MethodDef {
		return objc.MethodDef{Cmd: objc.RegisterName(selector), Fn: func(objc.ID, objc.SEL, objc.ID) { post(report) }}
	}
	return objc.RegisterClass("SkerryIsland", objc.Class(cocoa.Class("NSPanel")), nil, nil, []objc.MethodDef{
		{Cmd: objc.RegisterName("canBecomeKeyWindow"), Fn: func(objc.ID, objc.SEL) bool { return w.typing }},
		on("mouseEntered:", func() { events.Pointer(true) }),
		on("mouseExited:", func() { events.Pointer(false) }),
		on("screensChanged:", events.Screens),
	})
}

// becomePanel changes the window's class, and has the window told when the screens change.
func (w *window) becomePanel(panel objc.Class) {
	setClass()(w.Object, panel)
	style := cocoa.Get[uint](w.Object, "styleMask")
	w.Send("setStyleMask:", style|nonactivatingPanel)
	centre := cocoa.Class("NSNotificationCenter").Send("defaultCenter")
	selector := objc.RegisterName("screensChanged:")
	notification := cocoa.String("NSApplicationDidChangeScreenParametersNotification")
	centre.Send("addObserver:selector:name:object:", w.Object, selector, notification, cocoa.Object(0))
}

// track has AppKit tell owner about the pointer in a view.
func track(view, owner cocoa.Object, options uint) {
	area := cocoa.Class("NSTrackingArea").Send("alloc")
	area = area.Send("initWithRect:options:owner:userInfo:", cocoa.Rect{}, options|trackAlways, owner, cocoa.Object(0))
	view.Send("addTrackingArea:", area)
}

func (w *window) Prepare() {
	w.Send("setLevel:", aboveMenuBar)
	w.Send("setCollectionBehavior:", everySpace)
	w.Conceal()
}

// Place ignores the radius, because clicks pass through the window's transparent corners.
func (w *window) Place(frame image.Rectangle, _ int) {
	at := Flip(frame, primaryHeight())
	rect := cocoa.Rect{X: float64(at.Min.X), Y: float64(at.Min.Y), Width: float64(at.Dx()), Height: float64(at.Dy())}
	w.Send("setFrame:display:", rect, true)
	w.Send("setAlphaValue:", 1.0)
	w.Send("orderFrontRegardless")
}

func (w *window) Conceal() { w.Send("setAlphaValue:", 0.0) }

func primaryHeight() (height int) {
	cocoa.Pool(func() {
		primary := cocoa.Class("NSScreen").Send("screens").Send("firstObject")
		height = cocoa.Get[cocoa.Rect](primary, "frame").Rectangle().Dy()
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
				s.Notch = NotchBetween(s.Whole, area("auxiliaryTopLeftArea").Size(), area("auxiliaryTopRightArea").Size())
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

// ReturnKeyboard hides the panel for an instant. The active app, which never changed, then has the keyboard again.
func (w *window) ReturnKeyboard() {
	w.typing = false
	if cocoa.Get[bool](w.Object, "isKeyWindow") {
		w.Send("orderOut:", cocoa.Object(0))
		w.Send("orderFrontRegardless")
	}
}
