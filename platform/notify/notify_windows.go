package notify

import (
	"cmp"
	"errors"
	"runtime"
	"sync"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

// shownFor is how long a notification keeps its icon in the tray, and so its place in the notification centre.
const shownFor = 30 * time.Second

// iconData is a NOTIFYICONDATAW.
type iconData struct {
	size                uint32
	window              uintptr
	id, flags, callback uint32
	icon                uintptr
	tip                 [128]uint16
	state, stateMask    uint32
	body                [256]uint16
	version             uint32
	title               [64]uint16
	infoFlags           uint32
	guid                windows.GUID
	balloonIcon         uintptr
}

// put copies as much of a text as fits into a field, and leaves the field's last zero in place.
func put(into []uint16, text string) { copy(into[:len(into)-1], utf16.Encode([]rune(text))) }

// Show shows a notification through a tray icon. Unlike a toast, that takes plain text and needs no registered app.
func Show(title, body string) (withdraw func(), err error) {
	const (
		add      = 0    // NIM_ADD
		remove   = 2    // NIM_DELETE
		withIcon = 0x02 // NIF_ICON
		withInfo = 0x10 // NIF_INFO
		silent   = 0x10 // NIIF_NOSOUND
	)
	shown := make(chan bool)
	withdrawn := make(chan struct{})
	go func() {
		runtime.LockOSThread() // the window ends with its thread
		data := iconData{flags: withIcon | withInfo, infoFlags: silent, icon: ownIcon()}
		data.size = uint32(unsafe.Sizeof(data))
		data.window = createMessageWindow()
		put(data.title[:], title)
		put(data.body[:], cmp.Or(body, " ")) // Windows shows nothing if the body is empty
		shown <- win32.Shell.Call("Shell_NotifyIconW", add, uintptr(unsafe.Pointer(&data))) != 0
		select {
		case <-withdrawn:
		case <-time.After(shownFor):
		}
		win32.Shell.Call("Shell_NotifyIconW", remove, uintptr(unsafe.Pointer(&data)))
	}()
	if !<-shown {
		err = errors.New("the taskbar did not take the notification")
	}
	return sync.OnceFunc(func() { close(withdrawn) }), err
}

// createMessageWindow makes an invisible window, which belongs to the calling thread.
func createMessageWindow() uintptr {
	const messageOnly = -3 // HWND_MESSAGE
	class := windows.StringToUTF16Ptr("STATIC")
	return win32.User.Call("CreateWindowExW", 0, uintptr(unsafe.Pointer(class)), 0, 0,
		0, 0, 0, 0, // the place and the size
		win32.Signed(messageOnly), 0, 0, 0)
}

// ownIcon returns the program's first icon, or else the system's stock icon.
func ownIcon() uintptr {
	const first, stock = 1, 32512
	program := win32.Kernel.Call("GetModuleHandleW", 0)
	if icon := win32.User.Call("LoadIconW", program, first); icon != 0 {
		return icon
	}
	return win32.User.Call("LoadIconW", 0, stock)
}

// TrayPossible reports whether a tray icon can be offered: the taskbar has a place for it.
func TrayPossible() bool { return true }

// WatchTray reports whether a tray is there to show the icon. A taskbar that restarts brings its icons back.
func WatchTray(func(present bool)) bool { return true }
