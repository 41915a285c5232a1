package idle

import (
	"encoding/binary"
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

// For returns how long there has been no input, and whether the screen is locked.
func For() (idle time.Duration, locked bool, err error) {
	input := struct{ size, at uint32 }{size: 8}
	if win32.User.Call("GetLastInputInfo", uintptr(unsafe.Pointer(&input))) == 0 {
		return 0, false, errors.New("the time of the last input is not known")
	}
	now := uint32(win32.Kernel.Call("GetTickCount"))
	return time.Duration(now-input.at) * time.Millisecond, isLocked(), nil
}

func isLocked() bool {
	const (
		thisSession   = 0xFFFFFFFF
		sessionInfoEx = 25
		flagsAt       = 16 // WTSINFOEXW has its flags after a level, padding, the session and its state
		stateLocked   = 0
	)
	var info uintptr
	var size uint32
	ok := win32.Sessions.Call("WTSQuerySessionInformationW", 0, thisSession, sessionInfoEx,
		uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)))
	if ok == 0 {
		return false
	}
	defer windows.WTSFreeMemory(info)
	return size >= flagsAt+4 && binary.LittleEndian.Uint32(win32.Copy(info+flagsAt, 4)) == stateLocked
}
