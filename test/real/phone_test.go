//go:build agents

package real_test

import (
	"bytes"
	"image"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

// These are the places of controls, in points on a screen of 390 × 844.
var (
	pairButton   = image.Pt(195, 806)
	allowButton  = image.Pt(285, 745)
	sessionsTab  = image.Pt(195, 820)
	firstSession = image.Pt(195, 200)
	goOnButton   = image.Pt(45, 740)
	sendButton   = image.Pt(345, 800)
	terminalTab  = image.Pt(280, 110)
	downKey      = image.Pt(118, 818)
	upKey        = image.Pt(195, 818)
	enterKey     = image.Pt(350, 818)
)

// A handset is the mobile build under Fyne's mobile driver.
// On X11 that driver takes taps but no keys, and draws two pixels for each point.
type handset struct{ *agenttest.Desktop }

func startHandset(t *testing.T, link string) handset {
	box := agenttest.NewBox(t)
	agenttest.Must(t, agenttest.Build(agenttest.WithWindows, ".", box.Path("app"), "mobile"))
	h := handset{box.StartScreen(800, 1750)}
	box.Start(box.Command(box.Path("app"), link))
	window := h.Window("App")
	agenttest.Eventually(t, "it has a phone's size", func() bool {
		h.Succeed("xdotool", "windowsize", window, "780", "1688", "windowmove", window, "0", "0", "sleep", "1")
		return h.Frame("App").Size() == image.Pt(780, 1688)
	})
	return h
}

// at turns a point of the app into a pixel of the screen.
func (h handset) at(point image.Point) image.Point { return h.Frame("App").Min.Add(point.Mul(2)) }

// tap taps a point, and returns once the screen has changed and its lower half has come to rest.
// The terminal's tab does not have to come to rest.
func (h handset) tap(point image.Point) {
	h.T.Helper()
	capture := func() []byte { return h.Capture(h.Frame("App")).Pix }
	before := capture()
	h.Click(h.at(point))
	agenttest.Eventually(h.T, "the screen has changed", func() bool {
		first := capture()
		time.Sleep(time.Second)
		if bytes.Equal(before, first) {
			return false
		}
		middle := len(first) / 2
		atRest := bytes.Equal(first[middle:], capture()[middle:])
		return atRest || point == terminalTab
	})
}

// press waits until a primary button is at a point, and taps it. Such a button is the darkest thing on a light screen.
func (h handset) press(point image.Point) {
	h.T.Helper()
	offCentre := point.Add(image.Pt(-26, 8))
	agenttest.Eventually(h.T, "the button takes taps", func() bool { return h.Pixel(h.at(offCentre)).G < 60 })
	h.Click(h.at(point))
}

func TestTheMobileBuildPairsApprovesSendsAndTypesThroughABlindRelay(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "claude-code")
	w.StartSkerry("serve")
	relay, address := w.RunRelay("127.0.0.1:0")
	tap := agenttest.StartTap(t, "http://"+address)
	h := startHandset(t, w.Pair("--relay", tap.URL).Link)
	phoneIs := func(state core.LinkState) {
		agenttest.Sees(t, w.Dial(), "the phone is "+string(state), func(s *core.Snapshot) bool {
			return len(s.Devices) == 1 && s.Devices[0].State == state
		})
	}
	h.press(pairButton)
	phoneIs(core.LinkUp)
	w.Succeed("skerry", "devices", "terminal", "Phone", "on")

	w.model.On("planted task", claudeRuns("echo once >> planted-file"), says("Planted reply."))
	w.model.On("Go on", claudeRuns("touch planted-by-keys"), says("Typed."))
	w.Launch("claude-code", "--in", "api", "--mode", "default", "--", "planted task")
	w.untilAsked("echo once >> planted-file")
	relay.Stop(syscall.SIGKILL)
	phoneIs(core.LinkDown)
	w.RunRelay(address)
	phoneIs(core.LinkUp)
	h.press(allowButton)
	w.untilResult("Planted reply.")
	if w.Read("api/planted-file") != "once\n" {
		t.Errorf("the command has written %q", w.Read("api/planted-file"))
	}

	time.Sleep(time.Second)
	h.tap(sessionsTab)
	h.tap(firstSession)
	h.tap(goOnButton)
	h.press(sendButton)
	w.untilAsked("touch planted-by-keys")
	time.Sleep(time.Second) // the card that has just come holds taps back for a moment
	h.tap(terminalTab)
	agenttest.Eventually(t, "the terminal is as narrow as a phone's", func() bool {
		columns := strings.TrimSpace(w.SkerryTmux("display-message", "-p", "#{pane_width}"))
		return len(columns) == 2 // a number of two digits
	})
	h.Click(h.at(downKey))
	w.SkerryTerminalShows("❯ 2.")
	h.Click(h.at(upKey))
	w.SkerryTerminalShows("❯ 1. Yes")
	h.Click(h.at(enterKey))
	w.untilResult("Typed.")
	heard := strings.ToLower(tap.Heard())
	relayCanRead := strings.Contains(heard, "planted") || strings.Contains(heard, "claude")
	if !w.Has("api/planted-by-keys") || w.model.CountInConversation("Go on") != 1 || len(heard) < 10_000 || relayCanRead {
		t.Errorf(
			"the message came %d times, and the relay has heard %d bytes",
			w.model.CountInConversation("Go on"),
			len(heard),
		)
	}
}
