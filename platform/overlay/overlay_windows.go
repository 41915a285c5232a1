package overlay

import (
	"image"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/desk"
	"skerry/platform/win32"
)

// The messages of interest, and flags for SetWindowPos.
const (
	settingChange = 0x001A
	mouseActivate = 0x0021
	displayChange = 0x007E
	mouseMove     = 0x0200
	mouseLeave    = 0x02A3
	dpiChanged    = 0x02E0

	topmost           = -1
	withoutActivating = 0x0010
)

type window struct {
	id            uintptr
	previousFocus uintptr // the window that had the keyboard before TakeKeyboard
}

// Adopt takes over a window that has not been shown yet. The window stays invisible until it is placed.
func Adopt(handle uintptr, events Events) Overlay {
	w := &window{id: handle}
	post := startReporter(events)
	inside := false
	var glfwProcedure uintptr
	procedure := func(id, message, wParam, lParam uintptr) uintptr {
		const leaveKeyboard = 3 // MA_NOACTIVATE
		switch uint32(message) {
		case mouseActivate:
			return leaveKeyboard
		case mouseMove, mouseLeave:
			if isInside := uint32(message) == mouseMove; isInside != inside {
				inside = isInside
				post(func() { events.Pointer(isInside) })
			}
		case settingChange, displayChange, dpiChanged:
			post(events.Screens)
		}
		return win32.User.Call("CallWindowProcW", glfwProcedure, id, message, wParam, lParam)
	}
	glfwProcedure = win32.SetField(handle, win32.Procedure, windows.NewCallback(procedure))
	w.Prepare()
	return w
}

// Prepare makes the window a tool window, which is on every virtual desktop, and in neither the taskbar nor Alt+Tab.
func (w *window) Prepare() {
	w.restyle(win32.ToolWindow|win32.NoActivate, win32.AppWindow)
	w.Conceal()
}

func (w *window) restyle(set, unset uintptr) {
	style := win32.Field(w.id, win32.ExtendedStyle)
	win32.SetField(w.id, win32.ExtendedStyle, style&^unset|set)
}

func (w *window) Place(frame image.Rectangle, radius int) {
	x, y := win32.Signed(frame.Min.X), win32.Signed(frame.Min.Y)
	width, height := uintptr(frame.Dx()), uintptr(frame.Dy())
	win32.User.Call("SetWindowPos", w.id, win32.Signed(topmost), x, y, width, height, withoutActivating)
	// A rounded region leaves out its last row and column.
	diameter := uintptr(2 * radius)
	w.clip(win32.GDI.Call("CreateRoundRectRgn", 0, 0, width+1, height+1, diameter, diameter))
}

func (w *window) Conceal() { w.clip(win32.GDI.Call("CreateRectRgn", 0, 0, 0, 0)) }

// clip limits the window's shape to a region, which the system then owns.
func (w *window) clip(region uintptr) { win32.User.Call("SetWindowRgn", w.id, region, 1) }

func (*window) Screens() (screens []Screen) {
	for _, monitor := range win32.Monitors() {
		whole, free, primary := win32.Monitor(monitor)
		screen := Screen{Whole: whole, Free: free}
		if primary {
			screens = slices.Insert(screens, 0, screen)
		} else {
			screens = append(screens, screen)
		}
	}
	return orPlaceholder(screens)
}

func (*window) Pointer() image.Point {
	var at [2]int32
	win32.User.Call("GetCursorPos", uintptr(unsafe.Pointer(&at)))
	return image.Pt(int(at[0]), int(at[1]))
}

func (w *window) TakeKeyboard() {
	if holder := uintptr(windows.GetForegroundWindow()); holder != w.id {
		w.previousFocus = holder
		w.restyle(0, win32.NoActivate)
		desk.Activate(desk.Window{ID: w.id})
	}
}

func (w *window) ReturnKeyboard() {
	w.restyle(win32.NoActivate, 0)
	if w.previousFocus != 0 && uintptr(windows.GetForegroundWindow()) == w.id {
		desk.Activate(desk.Window{ID: w.previousFocus})
	}
	w.previousFocus = 0
}
