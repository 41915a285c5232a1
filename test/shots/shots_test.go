//go:build shots

// Package shots_test takes the manual's pictures from "skerry demo".
// If SKERRY_SHOTS names a folder, it puts a picture of every page there instead.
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
	folder    string
	everyPage bool // also take the pictures that the manual does not use
}

func newCamera(t *testing.T) camera {
	c := camera{
		Desktop: agenttest.NewBox(t).StartScreen(1280, 900),
		folder:  filepath.Join(agenttest.Root(), "docs", "pictures"),
	}
	if folder := os.Getenv("SKERRY_SHOTS"); folder != "" {
		c.folder = folder
		c.everyPage = true
	}
	c.Env = append(c.Env, "LANG="+cmp.Or(os.Getenv("SKERRY_SHOTS_LANG"), "en")+".UTF-8")
	c.Succeed("xsetroot", "-solid", "#4a5568")
	return c
}

func TestPictures(t *testing.T) {
	c := newCamera(t)
	card := c.startDemo()
	c.save("card", image.Rect(340, 0, 940, card.Max.Y+20))
	c.answerRequests()

	c.MoveTo(image.Pt(640, 20))
	c.save("preview", image.Rect(340, 0, 940, c.Island(520).Max.Y+20))
	c.MoveTo(image.Pt(5, 890))

	c.Succeed("skerry")
	c.Window("Skerry")
	time.Sleep(time.Second)
	window := c.Frame("Skerry")
	c.Click(window.Min.Add(image.Pt(130, 155))) // the first session in the inbox, which has changed files
	time.Sleep(time.Second)
	c.Click(window.Min.Add(image.Pt(900, 139)))
	c.save("window", window)
	if c.everyPage {
		c.saveOtherPages(window)
	}
}

// The demo finds no agents to launch, so this picture is of the app itself, with scripts in place of agents.
func TestLauncherPicture(t *testing.T) {
	c := newCamera(t)
	c.Write(".skerry/config.toml", "setup_done = true\n")
	for _, program := range []string{"claude", "codex", "opencode"} {
		c.Script(program, "echo 1.0.0")
	}
	for _, project := range []string{"api-server", "billing", "docs-site", "web-app"} {
		c.Write("src/"+project+"/README.md", "")
		c.Git("src/"+project, "init")
	}
	c.StartSkerry()
	c.Island(44)
	c.Succeed("skerry", "press", "launch")
	c.Window("Skerry launcher")
	time.Sleep(time.Second)
	c.Succeed("xdotool", "type", "Add a test for sessions that have expired")
	c.save("launcher", c.Frame("Skerry launcher"))
}

func (c camera) save(name string, part image.Rectangle) {
	c.T.Helper()
	time.Sleep(time.Second)
	var file bytes.Buffer
	agenttest.Must(c.T, png.Encode(&file, c.Capture(part)))
	agenttest.Must(c.T, os.WriteFile(filepath.Join(c.folder, name+".png"), file.Bytes(), 0o644))
}

// startDemo starts the demo, points later commands at the demo's home, and returns the frame of its first card.
func (c camera) startDemo() image.Rectangle {
	c.T.Helper()
	const demoHomes = "/tmp/skerry-demo-*/.skerry" // the path is short, since the pictures show it
	others, _ := filepath.Glob(demoHomes)
	c.Env = append(c.Env, "TMPDIR=/tmp")
	c.Start(c.Command("skerry", "demo"))
	card := c.Island(560)
	homes, _ := filepath.Glob(demoHomes)
	homes = slices.DeleteFunc(homes, func(home string) bool { return slices.Contains(others, home) })
	c.Env = append(c.Env, "SKERRY_HOME="+homes[0])
	return card
}

// answerRequests answers the few requests with which the demo begins. After those, its sessions work on.
func (c camera) answerRequests() {
	c.T.Helper()
	end := time.Now().Add(25 * time.Second)
	for time.Now().Before(end) || len(c.Status().Requests) > 0 {
		for _, request := range c.Status().Requests {
			if len(request.Risks) > 0 {
				time.Sleep(time.Second)
				c.save("risk", image.Rect(340, 0, 940, c.Island(560).Max.Y+20))
			}
			if c.everyPage {
				c.save("card-"+request.Kind, image.Rect(340, 0, 940, 500))
			}
			if c.Run("skerry", "allow", request.ID).Status != 0 {
				c.Run("skerry", "dismiss", request.ID)
			}
		}
		time.Sleep(time.Second)
	}
}

// saveOtherPages saves the window's other tabs, the settings and the narrow layout.
func (c camera) saveOtherPages(window image.Rectangle) {
	c.T.Helper()
	for tab := 2; tab <= 6; tab++ {
		c.Succeed("xdotool", "key", fmt.Sprint("ctrl+", tab))
		c.save(fmt.Sprint("tab", tab), window)
	}
	c.Succeed("xdotool", "search", "--name", "^Skerry$", "windowsize", "800", "760")
	for section := range 8 {
		c.Click(window.Min.Add(image.Pt(100, 76+34*section)))
		c.save(fmt.Sprint("settings", section), c.Frame("Skerry"))
	}
	c.Succeed("xdotool", "key", "ctrl+1")
	c.save("narrow", c.Frame("Skerry"))
}
