// Package win32 calls the parts of Windows that x/sys has no wrappers for.
package win32

import (
	"image"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Library is one of the system's DLLs.
type Library struct {
	dll   *windows.LazyDLL
	procs sync.Map
}

// The libraries in use.
var (
	User     = &Library{dll: windows.NewLazySystemDLL("user32.dll")}
	GDI      = &Library{dll: windows.NewLazySystemDLL("gdi32.dll")}
	Kernel   = &Library{dll: windows.NewLazySystemDLL("kernel32.dll")}
	Shell    = &Library{dll: windows.NewLazySystemDLL("shell32.dll")}
	Media    = &Library{dll: windows.NewLazySystemDLL("winmm.dll")}
	Sessions = &Library{dll: windows.NewLazySystemDLL("wtsapi32.dll")}
)

// Call calls a function and returns its result, which for most functions is 0 on failure.
//
//go:uintptrescapes
func (l *Library) Call(name string, args ...uintptr) uintptr {
	proc, known := l.procs.Load(name)
	if !known {
		proc, _ = l.procs.LoadOrStore(name, l.dll.NewProc(name))
	}
	result, _, _ := proc.(*windows.LazyProc).Call(args...)
	return result
}

// Signed converts a number that may be negative to an argument for [Library.Call].
func Signed(n int) uintptr { return uintptr(n) }

// Copy returns a copy of memory that the system owns.
func Copy(address, size uintptr) []byte {
	data := make([]byte, size+1)
	Kernel.Call("RtlMoveMemory", uintptr(unsafe.Pointer(&data[0])), address, size)
	return data[:size]
}

// Rectangle converts a RECT.
func Rectangle(r windows.Rect) image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// Bounds returns a window's place on the desktop.
func Bounds(window uintptr) image.Rectangle {
	var r windows.Rect
	User.Call("GetWindowRect", window, uintptr(unsafe.Pointer(&r)))
	return Rectangle(r)
}

// Monitor returns a monitor's area, both whole and without the taskbar.
func Monitor(handle uintptr) (whole, free image.Rectangle, primary bool) {
	var info struct {
		size        uint32
		whole, free windows.Rect
		flags       uint32
	}
	info.size = uint32(unsafe.Sizeof(info))
	User.Call("GetMonitorInfoW", handle, uintptr(unsafe.Pointer(&info)))
	return Rectangle(info.whole), Rectangle(info.free), info.flags&1 != 0
}

// The fields of a window, and some of their bits.
const (
	Procedure     = -4
	Style         = -16
	ExtendedStyle = -20

	Caption    = 0x00C00000
	ToolWindow = 0x00000080
	AppWindow  = 0x00040000
	NoActivate = 0x08000000
)

// Field reads one of a window's fields.
func Field(window uintptr, field int) uintptr {
	return User.Call("GetWindowLongPtrW", window, Signed(field))
}

// SetField writes one of a window's fields, and returns its previous value.
func SetField(window uintptr, field int, value uintptr) uintptr {
	return User.Call("SetWindowLongPtrW", window, Signed(field), value)
}

// A process can make only so many callbacks, so all listings share the callback collect.
var (
	listing sync.Mutex
	listed  []uintptr
	collect = windows.NewCallback(func(handle uintptr) uintptr {
		listed = append(listed, handle)
		return 1
	})
)

// list calls enumerate, and returns the handles that the system passed to collect meanwhile.
func list(enumerate func()) []uintptr {
	listing.Lock()
	defer listing.Unlock()
	listed = nil
	enumerate()
	return listed
}

// Windows returns the top-level windows, frontmost first.
func Windows() []uintptr { return list(func() { User.Call("EnumWindows", collect, 0) }) }

// Monitors returns the monitors' handles.
func Monitors() []uintptr {
	return list(func() { User.Call("EnumDisplayMonitors", 0, 0, collect, 0) })
}

// Self returns the user that this process runs as.
func Self() (*windows.SID, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return user.User.Sid, nil
}
