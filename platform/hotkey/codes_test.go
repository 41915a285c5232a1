package hotkey_test

import (
	"strings"
	"testing"

	"skerry/platform/hotkey"
)

func TestShortcutsHaveEachSystemsOwnCodes(t *testing.T) {
	german := strings.Split("asdfhgyxcv^bqwerzt", "")
	// Each shortcut has its key and modifiers on Windows, and then on a Mac.
	for text, want := range map[string][4]uint32{
		"Ctrl+Alt+Y":      {0x59, 3, 6, 0x1800},
		"Cmd+Option+N":    {0x4E, 9, 45, 0x900},
		"Cmd+Option+K":    {0x4B, 9, 40, 0x900},
		"Cmd+Shift+Space": {0x20, 12, 49, 0x300},
		"Ctrl+F":          {0x46, 2, 3, 0x1000},
		"Ctrl+F12":        {0x7B, 2, 111, 0x1000},
		"Alt+5":           {0x35, 1, 23, 0x800},
		"Alt+0":           {0x30, 1, 29, 0x800},
		"Alt+Enter":       {0x0D, 1, 36, 0x800},
	} {
		shortcut, _ := hotkey.Parse(text)
		var got [4]uint32
		got[0], got[1] = shortcut.WindowsCode()
		got[2], got[3], _ = shortcut.MacCode(german)
		if got != want {
			t.Errorf("%s is %#x, want %#x", text, got, want)
		}
	}
	if _, _, exists := (hotkey.Shortcut{Ctrl: true, Key: "F21"}).MacCode(nil); exists {
		t.Error("a Mac has F21")
	}
}
