package overlay

import (
	"image"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"

	"skerry/platform/x11"
)

const (
	allDesktops = 0xFFFFFFFF
	inputHint   = 1 // the flag in WM_HINTS that says its second field is set
)

type window struct {
	display       *x11.Display
	id            xproto.Window
	shapes        bool
	xinerama      bool
	active        xproto.Window
	previousFocus xproto.Window // the window that had the keyboard before TakeKeyboard
}

// Adopt takes over a window that has not been shown yet. The window stays invisible until it is placed.
func Adopt(handle uintptr, events Events) Overlay {
	display, _ := x11.Shared() // cannot fail, because there already is a window
	w := &window{
		display:  display,
		id:       xproto.Window(handle),
		shapes:   shape.Init(display.Conn) == nil,
		xinerama: xinerama.Init(display.Conn) == nil,
	}
	w.selectEvents(w.id, xproto.EventMaskEnterWindow|xproto.EventMaskLeaveWindow)
	w.selectEvents(display.Root, xproto.EventMaskStructureNotify|xproto.EventMaskPropertyChange)
	w.watchActive()
	w.Prepare()
	go w.listen(events)
	return w
}

// selectEvents sets which of a window's events this connection gets.
func (w *window) selectEvents(id xproto.Window, mask uint32) {
	xproto.ChangeWindowAttributes(w.display.Conn, id, xproto.CwEventMask, []uint32{mask})
}

func (w *window) listen(events Events) {
	for {
		event, err := w.display.WaitForEvent()
		switch event := event.(type) {
		case xproto.EnterNotifyEvent:
			if event.Mode == xproto.NotifyModeNormal {
				events.Pointer(true)
			}
		case xproto.LeaveNotifyEvent:
			if event.Mode != xproto.NotifyModeGrab {
				events.Pointer(false)
			}
		case xproto.ConfigureNotifyEvent:
			events.Screens()
		case xproto.PropertyNotifyEvent:
			switch d := w.display; event.Atom {
			case d.Atom("_NET_WORKAREA"):
				events.Screens()
			case d.Atom("_NET_ACTIVE_WINDOW"):
				w.watchActive()
				events.Windows()
			case d.Atom("_NET_WM_STATE"), d.Atom("_NET_CLIENT_LIST_STACKING"), d.Atom("_NET_CURRENT_DESKTOP"):
				events.Windows()
			}
		case nil:
			if err == nil {
				return // the connection has closed
			}
		}
	}
}

// watchActive listens to the active window in place of the previous one, to learn when it goes full-screen.
func (w *window) watchActive() {
	listenTo := func(id xproto.Window, mask uint32) {
		if id != 0 && id != w.id && id != w.display.Root {
			w.selectEvents(id, mask)
		}
	}
	for _, active := range w.display.Numbers(w.display.Root, "_NET_ACTIVE_WINDOW") {
		listenTo(w.active, xproto.EventMaskNoEvent)
		w.active = xproto.Window(active)
		listenTo(w.active, xproto.EventMaskPropertyChange)
	}
}

// Prepare sets all the window's hints again, because window managers forget some when a window is
// hidden. Only a dock is both left unfocused and kept on top.
func (w *window) Prepare() {
	d := w.display
	atom := func(name string) uint32 { return uint32(d.Atom(name)) }
	d.SetNumbers(w.id, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, atom("_NET_WM_WINDOW_TYPE_DOCK"))
	d.SetNumbers(w.id, "_NET_WM_STATE", xproto.AtomAtom, atom("_NET_WM_STATE_ABOVE"), atom("_NET_WM_STATE_STICKY"),
		atom("_NET_WM_STATE_SKIP_TASKBAR"), atom("_NET_WM_STATE_SKIP_PAGER"))
	d.SetNumbers(w.id, "_NET_WM_DESKTOP", xproto.AtomCardinal, allDesktops)
	d.SetNumbers(w.id, "_NET_WM_USER_TIME", xproto.AtomCardinal, 0)
	d.SetNumbers(w.id, "WM_HINTS", xproto.AtomWmHints, inputHint, 0, 0, 0, 0, 0, 0, 0, 0)
	w.Conceal()
	d.Sync()
}

func (w *window) Place(frame image.Rectangle, radius int) {
	const mask = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight
	width := max(frame.Dx(), 1)
	height := max(frame.Dy(), 1)
	values := []uint32{uint32(frame.Min.X), uint32(frame.Min.Y), uint32(width), uint32(height)}
	xproto.ConfigureWindow(w.display.Conn, w.id, mask, values)
	w.clip(rounded(frame.Size(), radius))
}

func (w *window) Conceal() { w.clip(nil) }

// clip limits the window's shape to these strips, if the server supports shapes.
func (w *window) clip(strips []image.Rectangle) {
	if !w.shapes {
		return
	}
	rectangles := make([]xproto.Rectangle, len(strips))
	for i, s := range strips {
		rectangles[i] = xproto.Rectangle{X: int16(s.Min.X), Y: int16(s.Min.Y), Width: uint16(s.Dx()), Height: uint16(s.Dy())}
	}
	shape.Rectangles(w.display.Conn, shape.SoSet, shape.SkBounding, xproto.ClipOrderingUnsorted, w.id, 0, 0, rectangles)
}

func (w *window) Screens() []Screen {
	var screens []Screen
	for _, whole := range w.monitors() {
		screens = append(screens, Screen{Whole: whole, Free: w.freePartOf(whole)})
	}
	return orPlaceholder(screens)
}

// monitors returns the areas that Xinerama lists, or else the root window's area.
func (w *window) monitors() (areas []image.Rectangle) {
	conn := w.display.Conn
	if w.xinerama {
		if reply, err := xinerama.QueryScreens(conn).Reply(); err == nil && reply != nil {
			for _, s := range reply.ScreenInfo {
				areas = append(areas, rect(int(s.XOrg), int(s.YOrg), int(s.Width), int(s.Height)))
			}
		}
	}
	if len(areas) > 0 {
		return areas
	}
	root, _ := xproto.GetGeometry(conn, xproto.Drawable(w.display.Root)).Reply()
	if root == nil {
		return nil
	}
	return []image.Rectangle{rect(0, 0, int(root.Width), int(root.Height))}
}

// freePartOf returns the part of a monitor that is in the desktop's work area, or else all of the monitor.
func (w *window) freePartOf(whole image.Rectangle) image.Rectangle {
	area := w.display.Numbers(w.display.Root, "_NET_WORKAREA")
	if len(area) < 4 {
		return whole
	}
	free := whole.Intersect(rect(int(area[0]), int(area[1]), int(area[2]), int(area[3])))
	if free.Empty() {
		return whole
	}
	return free
}

func rect(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

func (w *window) Pointer() image.Point {
	reply, err := xproto.QueryPointer(w.display.Conn, w.display.Root).Reply()
	if err != nil || reply == nil {
		return image.Point{}
	}
	return image.Pt(int(reply.RootX), int(reply.RootY))
}

func (w *window) TakeKeyboard() {
	if holder := w.keyboardHolder(); holder != w.id {
		w.previousFocus = holder
		xproto.SetInputFocus(w.display.Conn, xproto.InputFocusPointerRoot, w.id, xproto.TimeCurrentTime)
	}
}

func (w *window) ReturnKeyboard() {
	if w.previousFocus != 0 && w.keyboardHolder() == w.id {
		xproto.SetInputFocus(w.display.Conn, xproto.InputFocusPointerRoot, w.previousFocus, xproto.TimeCurrentTime)
		w.display.Sync()
	}
	w.previousFocus = 0
}

func (w *window) keyboardHolder() xproto.Window {
	reply, err := xproto.GetInputFocus(w.display.Conn).Reply()
	if err != nil || reply == nil {
		return 0
	}
	return reply.Focus
}
