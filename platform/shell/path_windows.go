package shell

import (
	"errors"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"skerry/platform/win32"
)

// SetOnPath adds a folder to the user's PATH or removes it, and leaves the other folders as they are written.
func SetOnPath(folder string, on bool) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	path, _, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	folders := slices.DeleteFunc(strings.Split(path, ";"), func(other string) bool {
		return other == "" || strings.EqualFold(other, folder)
	})
	if on {
		folders = append(folders, folder)
	}
	err = key.SetExpandStringValue("Path", strings.Join(folders, ";"))
	announceEnvironment()
	return err
}

// announceEnvironment tells running programs that the user's environment has changed.
func announceEnvironment() {
	const (
		everyWindow   = 0xFFFF // HWND_BROADCAST
		settingChange = 0x001A // WM_SETTINGCHANGE
		unlessHung    = 2      // SMTO_ABORTIFHUNG
		timeoutMillis = 1000
	)
	setting := windows.StringToUTF16Ptr("Environment")
	win32.User.Call("SendMessageTimeoutW", everyWindow, settingChange, 0, uintptr(unsafe.Pointer(setting)),
		unlessHung, timeoutMillis, 0)
}
