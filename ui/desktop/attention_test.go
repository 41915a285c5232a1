//go:build linux && cgo

package desktop_test

import (
	"testing"

	"skerry/test/agenttest"
)

func TestTheLaunchersKeyboardIsNotTakenForThatOfAMinimisedWindow(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	d.Tell(claude, agenttest.Event("api", "UserPromptSubmit", fields{"prompt": "Selected in the window"}))
	d.Succeed("skerry")
	openedWindow(d)
	d.Succeed("xdotool", "windowminimize", d.Window("Skerry"))
	d.EditorHasKeyboard()
	d.Succeed("skerry", "press", "launch")
	agenttest.Eventually(t, "the launcher has the keyboard", func() bool { return d.Focused() == "Skerry launcher" })
	hook := asks(d, claude)
	d.UntilRequests(1)
	d.Island(340)
	d.Succeed("xdotool", "sleep", "1.5", "key", "ctrl+alt+y") // which only brings the card up
	d.Card()
	d.Succeed("xdotool", "key", "ctrl+alt+n")
	hook.WasTold("deny")
}
