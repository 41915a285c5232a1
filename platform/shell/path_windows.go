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

// SetOnPath adds a folder to the user's PATH or takes it off, and leaves the rest as it is written.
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
	folders := slices.DeleteFunc(
		strings.Split(path, ";"),
		func(other string) bool { return other == "" || strings.EqualFold(other, folder) },
	)
	if on {
		folders = append(folders, folder)
	}
	const everyWindow, settingChange, unlessHung, patience = 0xFFFF, 0x001A, 2, 1000
	err = key.SetExpandStringValue("Path", strings.Join(folders, ";"))
	win32.User.Call(
		"SendMessageTimeoutW",
		everyWindow,
		settingChange,
		0,
		uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Environment"))),
		unlessHung,
		patience,
		0,
	)
	return err
}
