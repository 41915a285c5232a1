//go:build shots

// Package shots_test takes the manual's pictures from "skerry demo".
// With SKERRY_SHOTS naming a folder, it puts every page there instead, in the language of SKERRY_SHOTS_LANG.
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

func TestPictures(t *testing.T) {
	d := agenttest.NewBox(t).StartScreen(1280, 900)
	folder := os.Getenv("SKERRY_SHOTS")
	d.Env = append(d.Env, "LANG="+cmp.Or(os.Getenv("SKERRY_SHOTS_LANG"), "en")+".UTF-8")
	d.Succeed("xsetroot", "-solid", "#4a5568")
	save := func(name string, part image.Rectangle) {
		time.Sleep(time.Second)
		var file bytes.Buffer
		agenttest.Must(t, png.Encode(&file, d.Capture(part)))
		agenttest.Must(
			t,
			os.WriteFile(
				filepath.Join(cmp.Or(folder, filepath.Join(agenttest.Root(), "docs")), name+".png"),
				file.Bytes(),
				0o644,
			),
		)
	}
	const demoHomes = "/tmp/skerry-demo-*/.skerry" // short, since the pictures show it
	others, _ := filepath.Glob(demoHomes)
	d.Env = append(d.Env, "TMPDIR=/tmp")
	d.Start(d.Command("skerry", "demo"))
	card := d.Island(560)
	homes, _ := filepath.Glob(demoHomes)
	homes = slices.DeleteFunc(homes, func(home string) bool { return slices.Contains(others, home) })
	d.Env = append(d.Env, "SKERRY_HOME="+homes[0])
	save("card", image.Rect(340, 0, 940, card.Max.Y+20))

	// The demo asks a few things, and then its sessions work on.
	for end := time.Now().Add(25 * time.Second); time.Now().Before(end) || len(d.Status().Requests) > 0; time.Sleep(time.Second) {
		for _, request := range d.Status().Requests {
			if folder != "" {
				save("card-"+request.Kind, image.Rect(340, 0, 940, 500))
			}
			if d.Run("skerry", "allow", request.ID).Status != 0 {
				d.Run("skerry", "dismiss", request.ID)
			}
		}
	}
	d.MoveTo(image.Pt(640, 20))
	save("preview", image.Rect(340, 0, 940, d.Island(520).Max.Y+20))
	d.MoveTo(image.Pt(5, 890))
	d.Succeed("skerry")
	d.Window("Skerry")
	time.Sleep(time.Second)
	window := d.Frame("Skerry")
	d.Click(window.Min.Add(image.Pt(130, 155))) // the first in the inbox, which has changed files
	time.Sleep(time.Second)
	d.Click(window.Min.Add(image.Pt(900, 139)))
	save("window", window)
	if folder == "" {
		return
	}
	for tab := 2; tab <= 6; tab++ {
		d.Succeed("xdotool", "key", fmt.Sprint("ctrl+", tab))
		save(fmt.Sprint("tab", tab), window)
	}
	d.Succeed("xdotool", "search", "--name", "^Skerry$", "windowsize", "800", "760")
	for section := range 8 {
		d.Click(window.Min.Add(image.Pt(100, 76+34*section)))
		save(fmt.Sprint("settings", section), d.Frame("Skerry"))
	}
	d.Succeed("xdotool", "key", "ctrl+1")
	save("narrow", d.Frame("Skerry"))
	d.Succeed("xdotool", "key", "ctrl+n")
	d.Window("Skerry launcher")
	time.Sleep(time.Second)
	save("launcher", d.Frame("Skerry launcher"))
}
