package idle

import (
	"encoding/binary"
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

// For gives how long there has been no key or pointer, and whether the screen is locked.
func For() (idle time.Duration, locked bool, err error) {
	input := struct{ size, at uint32 }{size: 8}
	if win32.User.Call("GetLastInputInfo", uintptr(unsafe.Pointer(&input))) == 0 {
		return 0, false, errors.New("the time of the last input is not known")
	}
	return time.Duration(uint32(win32.Kernel.Call("GetTickCount"))-input.at) * time.Millisecond, isLocked(), nil
}

func isLocked() bool {
	// WTSINFOEXW has its flags after a level, padding, the session and its state.
	const thisSession, sessionInfoEx, flagsAt, stateLocked = 0xFFFFFFFF, 25, 16, 0
	var info uintptr
	var size uint32
	if win32.Sessions.Call(
		"WTSQuerySessionInformationW",
		0,
		thisSession,
		sessionInfoEx,
		uintptr(unsafe.Pointer(&info)),
		uintptr(unsafe.Pointer(&size)),
	) == 0 {
		return false
	}
	defer windows.WTSFreeMemory(info)
	return size >= flagsAt+4 && binary.LittleEndian.Uint32(win32.Copy(info+flagsAt, 4)) == stateLocked
}
