// Package notify shows the system's notifications, and knows whether it has a tray.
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

func put(into []uint16, text string) { copy(into[:len(into)-1], utf16.Encode([]rune(text))) }

// Show shows a notification. It is a tray icon's, which unlike a toast takes plain text and needs no registered app.
func Show(title, body string) (withdraw func(), err error) {
	const add, remove, withIcon, withInfo, silent, messageOnly = 0, 2, 0x02, 0x10, 0x10, -3
	shown := make(chan bool)
	withdrawn := make(chan struct{})
	go func() {
		runtime.LockOSThread() // the window ends with its thread
		data := iconData{flags: withIcon | withInfo, infoFlags: silent, icon: ownIcon()}
		data.size = uint32(unsafe.Sizeof(data))
		data.window = win32.User.Call(
			"CreateWindowExW",
			0,
			uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))),
			0,
			0,
			0,
			0,
			0,
			0,
			win32.Signed(messageOnly),
			0,
			0,
			0,
		)
		put(data.title[:], title)
		put(data.body[:], cmp.Or(body, " ")) // with none it shows nothing
		shown <- win32.Shell.Call("Shell_NotifyIconW", add, uintptr(unsafe.Pointer(&data))) != 0
		select {
		case <-withdrawn:
		case <-time.After(shownFor):
		}
		win32.Shell.Call("Shell_NotifyIconW", remove, uintptr(unsafe.Pointer(&data)))
	}()
	if !<-shown {
		err = errors.New("the taskbar has not taken it")
	}
	return sync.OnceFunc(func() { close(withdrawn) }), err
}

func ownIcon() uintptr {
	const first, stock = 1, 32512
	return cmp.Or(
		win32.User.Call("LoadIconW", win32.Kernel.Call("GetModuleHandleW", 0), first),
		win32.User.Call("LoadIconW", 0, stock),
	)
}

// TrayPossible reports whether a tray icon can be offered: the taskbar has a place for it.
func TrayPossible() bool { return true }

// WatchTray reports whether a tray is there to show the icon. A taskbar that restarts brings its icons back.
func WatchTray(func(present bool)) bool { return true }
