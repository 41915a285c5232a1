package desk

import (
	"errors"
	"iter"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

// Check returns an error if there is no desktop, as over SSH.
func Check() error {
	const visible, flagsField = 1, 1
	var station struct{ inherit, reserved, flags uint32 }
	handle := win32.User.Call("GetProcessWindowStation")
	win32.User.Call("GetUserObjectInformationW", handle, flagsField,
		uintptr(unsafe.Pointer(&station)), unsafe.Sizeof(station), 0)
	if station.flags&visible == 0 {
		return errors.New("this session has no desktop")
	}
	return nil
}

// Windows returns the desktop's windows, frontmost first. A console belongs to its first program, and
// stands for the terminal window that shows it.
func Windows() iter.Seq[Window] {
	return func(yield func(Window) bool) {
		const rootOwner = 3
		for _, id := range win32.Windows() {
			pid := ownerOf(id)
			if classOf(id) == "PseudoConsoleWindow" {
				id = win32.User.Call("GetAncestor", id, rootOwner)
			}
			if w, ordinary := describe(id, pid); ordinary && !yield(w) {
				return
			}
		}
	}
}

// describe looks a window up. An invisible or empty window, a tool window and the desktop itself are not ordinary.
func describe(id uintptr, pid int) (w Window, ordinary bool) {
	const nearest = 2
	w = Window{ID: id, PID: pid}
	handle := windows.HWND(id)
	if !windows.IsWindowVisible(handle) {
		return w, false
	}
	isTool := win32.Field(id, win32.ExtendedStyle)&(win32.ToolWindow|win32.NoActivate) != 0
	if isTool || handle == windows.GetShellWindow() {
		return w, false
	}
	var cloaked uint32
	_ = windows.DwmGetWindowAttribute(handle, windows.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), 4)
	screen, _, _ := win32.Monitor(win32.User.Call("MonitorFromWindow", id, nearest))
	minimised := win32.User.Call("IsIconic", id) != 0
	hasCaption := win32.Field(id, win32.Style)&win32.Caption == win32.Caption
	w.Bounds = win32.Bounds(id)
	w.Shown = cloaked == 0 && !minimised
	w.FullScreen = screen.In(w.Bounds) && !hasCaption
	return w, !w.Bounds.Empty()
}

func classOf(id uintptr) string {
	var name [64]uint16
	_, _ = windows.GetClassName(windows.HWND(id), &name[0], int32(len(name)))
	return windows.UTF16ToString(name[:])
}

func ownerOf(id uintptr) int {
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(windows.HWND(id), &pid)
	return int(pid)
}

// Title returns a window's title, or "". It never waits for the window's program.
func Title(w Window) string {
	var title [512]uint16
	win32.User.Call("InternalGetWindowText", w.ID, uintptr(unsafe.Pointer(&title)), uintptr(len(title)))
	return windows.UTF16ToString(title[:])
}

// ActivePID returns the process that owns the window in front, or 0.
func ActivePID() int { return ownerOf(uintptr(windows.GetForegroundWindow())) }

// Activate shows a window and gives it the keyboard.
func Activate(w Window) {
	if win32.User.Call("IsIconic", w.ID) != 0 {
		win32.User.Call("ShowWindowAsync", w.ID, windows.SW_RESTORE)
	}
	if win32.User.Call("SetForegroundWindow", w.ID) != 0 {
		return
	}
	// Only a thread that shares the input of the window in front may pass the keyboard on.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	front, _ := windows.GetWindowThreadProcessId(windows.GetForegroundWindow(), nil)
	own := uintptr(windows.GetCurrentThreadId())
	win32.User.Call("AttachThreadInput", own, uintptr(front), 1)
	win32.User.Call("SetForegroundWindow", w.ID)
	win32.User.Call("AttachThreadInput", own, uintptr(front), 0)
}
