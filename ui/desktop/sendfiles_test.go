//go:build linux && cgo

package desktop_test

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/color"
	"image/png"
	"os"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

func withOneSession(t *testing.T) *agenttest.Desktop {
	d := agenttest.NewBox(t).StartDesktop()
	d.Write(".skerry/config.toml", "setup_done = true\n")
	d.OpenEditor()
	d.StartSkerry()
	d.Actor("codex", "s", "api").Prompt("Work")
	d.Island(340)
	return d
}

// untilQueued waits until the outbox has count items, and gives the last one with its file's content.
func untilQueued(d *agenttest.Desktop, count int) (core.OutboxItem, []byte) {
	d.T.Helper()
	status := d.Until("it is waiting", func(s agenttest.Status) bool { return len(s.Outbox) == count })
	item := status.Outbox[count-1]
	content, _ := os.ReadFile(item.Path)
	return item, content
}

// inWindow opens the full window, and gives a way to press keys in it at a person's pace.
func inWindow(d *agenttest.Desktop) func(keys ...string) {
	d.Succeed("skerry")
	agenttest.Eventually(d.T, "the window has the keyboard", func() bool { return d.Focused() == "Skerry" })
	return func(keys ...string) {
		for _, key := range keys {
			time.Sleep(time.Second)
			d.Succeed("xdotool", "key", key)
		}
	}
}

func TestFilesAreDroppedOnTheIslandAndOnTheWindow(t *testing.T) {
	t.Parallel()
	d := withOneSession(t)
	d.Write("100% a#b é.txt", "dropped")
	d.Drop(agenttest.IslandTitle, d.Path("100% a#b é.txt"))
	d.Click(d.Island(520).Max.Add(image.Pt(-260, -24)))
	item, content := untilQueued(d, 1)
	if item.Text != "100% a#b é.txt" || string(content) != "dropped" || item.Window != "" {
		t.Errorf("it got %+v", item)
	}
	d.EditorHasKeyboard()

	d.Succeed("skerry", "config", "set", "note_window_title", "true")
	press := inWindow(d)
	d.Drop("Skerry", d.Home)
	press("Return")
	if item, _ := untilQueued(d, 2); item.Kind != core.OutboxFolder || item.Window != "Editor" {
		t.Errorf("it got %+v", item)
	}
}

func TestALargeScreenshotIsPastedAndACoveredWindowIsCaptured(t *testing.T) {
	t.Parallel()
	d := withOneSession(t)
	noise := make([]byte, 3<<20) // too large to be handed over in one piece
	_, _ = rand.Read(noise)
	d.Write("shot.png", "\x89PNG"+string(noise))
	d.Start(d.Command("xclip", "-quiet", "-selection", "clipboard", "-t", "image/png", "shot.png"))
	press := inWindow(d)
	press("ctrl+l", "ctrl+v", "Shift_L", "Return")
	if _, content := untilQueued(d, 1); string(content) != d.Read("shot.png") {
		t.Errorf("%d bytes were pasted", len(content))
	}

	press("ctrl+3", "shift+Tab", "shift+Tab", "Return", "Tab", "Return", "Return")
	_, content := untilQueued(d, 2)
	picture, err := png.Decode(bytes.NewReader(content))
	agenttest.Must(t, err)
	size := picture.Bounds().Size()
	centre := color.GrayModel.Convert(picture.At(size.X/2, size.Y/2))
	if centre != (color.Gray{Y: 0xff}) || size.X < d.Frame("Editor").Dx() {
		t.Errorf("the editor is white, but its picture is %v, and %v in the middle", size, centre)
	}
}

func TestCtrlNOpensATerminalWithAnAgentInAFolder(t *testing.T) {
	t.Parallel()
	box := agenttest.NewBox(t)
	box.Write("fake-codex", "#!/bin/sh\necho \"$PWD\" > \"$HOME/started\"\n")
	agenttest.Must(t, os.Chmod(box.Path("fake-codex"), 0o700))
	box.Install("codex", box.Path("fake-codex"))
	box.Install("xterm", "/usr/bin/xterm")
	box.Write(".skerry/config.toml", "setup_done = true\n")
	d := box.StartDesktop()
	d.StartSkerry()
	inWindow(d)("ctrl+n", "Return")
	agenttest.Eventually(t, "it has started", func() bool { return d.Has("started") && d.Read("started") == d.Home+"\n" })
}
