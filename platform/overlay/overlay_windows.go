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

	topmost, withoutActivating = -1, 0x0010
)

type window struct {
	id, previousFocus uintptr
}

// Adopt takes over a window that has not been shown yet. It stays invisible until it is placed.
func Adopt(handle uintptr, events Events) Overlay {
	w := &window{id: handle}
	post := startReporter(events)
	inside := false
	var glfwProcedure uintptr
	glfwProcedure = win32.SetField(handle, win32.Procedure, windows.NewCallback(func(id, message, wParam, lParam uintptr) uintptr {
		const leaveKeyboard = 3
		switch uint32(message) {
		case mouseActivate:
			return leaveKeyboard
		case mouseMove, mouseLeave:
			if now := uint32(message) == mouseMove; now != inside {
				inside = now
				post(func() { events.Pointer(now) })
			}
		case settingChange, displayChange, dpiChanged:
			post(events.Screens)
		}
		return win32.User.Call("CallWindowProcW", glfwProcedure, id, message, wParam, lParam)
	}))
	w.Prepare()
	return w
}

// Prepare makes it a tool window, which is on every virtual desktop, and in neither the taskbar nor Alt+Tab.
func (w *window) Prepare() {
	w.restyle(win32.ToolWindow|win32.NoActivate, win32.AppWindow)
	w.Conceal()
}

func (w *window) restyle(set, unset uintptr) {
	win32.SetField(w.id, win32.ExtendedStyle, win32.Field(w.id, win32.ExtendedStyle)&^unset|set)
}

func (w *window) Place(frame image.Rectangle, radius int) {
	win32.User.Call(
		"SetWindowPos",
		w.id,
		win32.Signed(topmost),
		win32.Signed(frame.Min.X),
		win32.Signed(frame.Min.Y),
		uintptr(frame.Dx()),
		uintptr(frame.Dy()),
		withoutActivating,
	)
	// A rounded region leaves out its last row and column.
	w.clip(
		win32.GDI.Call(
			"CreateRoundRectRgn",
			0,
			0,
			uintptr(frame.Dx()+1),
			uintptr(frame.Dy()+1),
			uintptr(2*radius),
			uintptr(2*radius),
		),
	)
}

func (w *window) Conceal() { w.clip(win32.GDI.Call("CreateRectRgn", 0, 0, 0, 0)) }

// clip hands the region over to the system.
func (w *window) clip(region uintptr) { win32.User.Call("SetWindowRgn", w.id, region, 1) }

func (*window) Screens() (screens []Screen) {
	for _, monitor := range win32.Monitors() {
		if whole, free, primary := win32.Monitor(monitor); primary {
			screens = slices.Insert(screens, 0, Screen{Whole: whole, Free: free})
		} else {
			screens = append(screens, Screen{Whole: whole, Free: free})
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
