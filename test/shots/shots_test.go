//go:build shots

// Package shots_test takes the manual's pictures from "skerry demo".
// If SKERRY_SHOTS names a folder, it puts those there instead, with a picture of every view.
// SKERRY_SHOTS_LANG chooses the language.
package shots_test

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"skerry/test/agenttest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.Main(agenttest.WithWindows, m.Run)) }

// A camera saves parts of a desktop as pictures.
type camera struct {
	*agenttest.Desktop
	folder string
}

func newCamera(t *testing.T, width, height int) camera {
	c := camera{
		Desktop: agenttest.NewBox(t).StartScreen(width, height),
		folder:  cmp.Or(os.Getenv("SKERRY_SHOTS"), filepath.Join(agenttest.Root(), "docs", "pictures")),
	}
	c.Env = append(c.Env, "LANG="+cmp.Or(os.Getenv("SKERRY_SHOTS_LANG"), "en")+".UTF-8")
	c.Succeed("xsetroot", "-solid", "#4a5568")
	return c
}

func TestPictures(t *testing.T) {
	c := newCamera(t, 1400, 940)
	aroundIsland := func(width int) image.Rectangle { return image.Rect(400, 0, 1000, c.Island(width).Max.Y+20) }
	c.startDemo()
	c.save("card", aroundIsland(560))
	c.Press(agenttest.AllowButton)
	time.Sleep(time.Second)
	c.save("risk", aroundIsland(560))

	c.MoveTo(image.Pt(5, 930))
	c.keys("ctrl+alt+k")
	time.Sleep(time.Second)
	c.MoveTo(image.Pt(700, 20))
	c.save("preview", aroundIsland(520))
	c.MoveTo(image.Pt(5, 930))

	c.openWindow()
	c.find("Move to the new API client")
	c.save("window", c.Frame("Skerry"))
	c.Succeed("xdotool", "windowminimize", c.Window("Skerry"))
	c.saveLauncher("launcher")
}

// TestEveryView takes a picture of each view, light and dark, in a small window and a large one.
func TestEveryView(t *testing.T) {
	if os.Getenv("SKERRY_SHOTS") == "" {
		t.Skip("the manual does not use these pictures")
	}
	c := newCamera(t, 1940, 1170)
	c.MoveTo(image.Pt(1935, 5))
	c.startDemo()
	c.openWindow()
	for _, theme := range []string{"dark", "light"} {
		c.Succeed("skerry", "config", "set", "theme", theme)
		time.Sleep(2 * time.Second) // the window is built anew
		for _, size := range []image.Point{{800, 560}, {1920, 1080}} {
			width, height := fmt.Sprint(size.X), fmt.Sprint(size.Y)
			id := c.Window("Skerry")
			c.Succeed("xdotool", "windowmove", id, "5", "50", "windowsize", id, width, height, "sleep", "1")
			c.saveViews(theme + "-" + width + "-")
		}
		c.saveLauncher(theme + "-launcher")
	}
}

func (c camera) saveViews(prefix string) {
	c.T.Helper()
	save := func(name string) { c.save(prefix+name, c.Frame("Skerry")) }
	for name, task := range map[string]string{
		"risk":     "Ship the release",
		"edit":     "Fix the login bug",
		"question": "Translate the guides",
		"plan":     "Plan the move to passkeys",
		"reply":    "Compare the cache libraries",
	} {
		c.find(task)
		save(name)
	}
	c.find("Move to the new API client")
	for _, view := range [][2]string{
		{"menu", "a"},
		{"palette", "ctrl+k"},
		{"filter", "f"},
		{"keys", "ctrl+slash"},
		{"handoff", "h"},
		{"changes", "ctrl+o"},
	} {
		c.keys(view[1])
		save(view[0])
		c.keys("Escape")
	}
	for i, page := range []string{"chat", "context", "today", "projects", "settings", "history"} {
		c.keys(fmt.Sprint("ctrl+", i+2))
		save(page)
	}
	c.keys("ctrl+1")
}

func (c camera) keys(keys ...string) {
	c.T.Helper()
	c.Succeed("xdotool", slices.Concat([]string{"key"}, keys, []string{"sleep", "0.3"})...)
}

func (c camera) openWindow() {
	c.T.Helper()
	c.Succeed("skerry")
	agenttest.Eventually(c.T, "the window has the keyboard", func() bool { return c.Focused() == "Skerry" })
	time.Sleep(time.Second)
}

// find turns to a session by way of the palette.
func (c camera) find(task string) {
	c.T.Helper()
	c.keys("ctrl+k")
	c.Succeed("xdotool", "type", "--delay", "20", task)
	c.keys("Return")
}

func (c camera) saveLauncher(name string) {
	c.T.Helper()
	c.Succeed("skerry", "press", "launch")
	c.Window("Skerry launcher")
	time.Sleep(time.Second)
	c.keys("ctrl+a")
	c.Succeed("xdotool", "type", "Add a test for sessions that have expired")
	c.save(name, c.Frame("Skerry launcher"))
	c.keys("Escape")
}

func (c camera) save(name string, part image.Rectangle) {
	c.T.Helper()
	time.Sleep(700 * time.Millisecond)
	var file bytes.Buffer
	agenttest.Must(c.T, png.Encode(&file, c.Capture(part)))
	agenttest.Must(c.T, os.WriteFile(filepath.Join(c.folder, name+".png"), file.Bytes(), 0o644))
}

// startDemo starts the demo, and points later commands at the demo's home.
func (c camera) startDemo() {
	c.T.Helper()
	const demoHomes = "/tmp/skerry-demo-*/.skerry" // the path is short, since the pictures show it
	others, _ := filepath.Glob(demoHomes)
	c.Env = append(c.Env, "TMPDIR=/tmp")
	c.Start(c.Command("skerry", "demo"))
	c.Island(560)
	homes, _ := filepath.Glob(demoHomes)
	homes = slices.DeleteFunc(homes, func(home string) bool { return slices.Contains(others, home) })
	c.Env = append(c.Env, "SKERRY_HOME="+homes[0])
	c.UntilRequests(6)
}
