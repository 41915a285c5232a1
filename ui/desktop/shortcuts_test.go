//go:build linux && cgo

package desktop_test

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"skerry/test/agenttest"
)

func doctorSays(d *agenttest.Desktop, text string) {
	d.T.Helper()
	agenttest.Eventually(d.T, "doctor says "+text, func() bool {
		return strings.Contains(d.Run("skerry", "doctor").Out, text)
	})
}

func TestAShortcutAnswersWhileAnotherWindowHasTheKeyboard(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	answered := func(verdict string, press ...string) {
		t.Helper()
		d.Island(44)
		hook := asks(d, claude)
		d.Card()
		d.Succeed(press[0], press[1:]...)
		hook.WasTold(verdict)
		d.EditorHasKeyboard()
		d.Tell(claude, agenttest.Event("api", "SessionEnd"))
	}
	answered("allow", "xdotool", "key", "ctrl+alt+y")
	answered("deny", "xdotool", "key", "Num_Lock", "ctrl+alt+n")
	answered("allow", "skerry", "press", "allow")
	d.Succeed("xdotool", "key", "ctrl+alt+k")
	d.Island(520)
	d.Succeed("xdotool", "key", "ctrl+alt+k")

	d.Succeed("skerry", "config", "set", "shortcut_allow", "Alt+F4") // the window manager's
	doctorSays(d, "Alt+F4 is taken")
	d.Succeed("skerry", "config", "set", "shortcut_allow", "Super+J")
	agenttest.Eventually(t, "the conflict is gone", func() bool { return len(d.Status().Problems) == 0 })
	answered("allow", "xdotool", "key", "super+j")
}

func TestHoldingTheShortcutDownIsOnePress(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	hook := d.Hook(claude, agenttest.Event("api", "PermissionRequest", agenttest.Bash("rm -rf data")))
	d.Card()
	d.Succeed("xdotool", "keydown", "ctrl+alt+y", "sleep", "2", "keyup", "ctrl+alt+y", "sleep", "0.1", "key", "ctrl+alt+n")
	hook.WasTold("deny")
}

func TestAShortcutOnAnAltGrLetterIsReported(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.Succeed("env", "PATH=/usr/bin:/bin", "setxkbmap", "pl")
	d.StartSkerry()
	doctorSays(d, "Ctrl+Alt+N is on the key that types ń")
}

// A portal grants the first two shortcuts that it is asked for.
type portal struct {
	conn  *dbus.Conn
	bound chan string
}

type portalShortcut struct {
	Name    string
	Options map[string]dbus.Variant
}

const portalSession = "/org/freedesktop/portal/desktop/session/1"

func (p portal) respond(options, results map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	handle := dbus.ObjectPath("/org/freedesktop/portal/desktop/request/1/" + options["handle_token"].Value().(string))
	_ = p.conn.Emit(handle, "org.freedesktop.portal.Request.Response", uint32(0), results)
	return handle, nil
}

func (p portal) CreateSession(options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	return p.respond(options, map[string]dbus.Variant{"session_handle": dbus.MakeVariant(portalSession)})
}

func (p portal) BindShortcuts(
	_ dbus.ObjectPath,
	wanted []portalShortcut,
	_ string,
	options map[string]dbus.Variant,
) (dbus.ObjectPath, *dbus.Error) {
	p.bound <- wanted[1].Name + " " + wanted[1].Options["preferred_trigger"].Value().(string)
	return p.respond(options, map[string]dbus.Variant{"shortcuts": dbus.MakeVariant(wanted[:2])})
}

func TestUnderWaylandShortcutsComeThroughThePortal(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	panel := startPanel(t, d)
	p := portal{panel.conn, make(chan string, 1)}
	const path, name = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.GlobalShortcuts"
	agenttest.Must(t, p.conn.Export(p, path, name))
	_, err := p.conn.RequestName("org.freedesktop.portal.Desktop", 0)
	agenttest.Must(t, err)
	d.Env = append(d.Env, "WAYLAND_DISPLAY=none")
	d.StartSkerry()
	if got := panel.next(p.bound, "they are bound"); got != "allow CTRL+ALT+y" {
		t.Errorf("it asked for %s", got)
	}
	doctorSays(d, "Ctrl+Alt+N is taken")
	hook := asks(d, claude)
	d.Card()
	session := dbus.ObjectPath(portalSession)
	agenttest.Must(t, p.conn.Emit(path, name+".Activated", session, "allow", uint64(1), map[string]dbus.Variant{}))
	hook.WasTold("allow")
}

func TestAShortcutAnswersTheRequestThatTheUserIsLookingAt(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	var hooks []*agenttest.Process
	for n, session := range []string{"api", "web", "docs"} {
		hooks = append(hooks, d.Hook(claude, agenttest.Event(session, "PermissionRequest", agenttest.Bash("make "+session))))
		d.UntilRequests(n + 1)
	}
	d.Card()
	d.Succeed("skerry")
	window := openedWindow(d)
	// A card ignores keys for a moment after it has appeared, so this presses until one request has gone.
	allowsOnly := func(wanted *agenttest.Process, left int) {
		t.Helper()
		agenttest.Eventually(t, "a request is answered", func() bool {
			time.Sleep(time.Second)
			if len(d.Status().Requests) == left {
				return true
			}
			d.Succeed("xdotool", "key", "ctrl+alt+y")
			return false
		})
		if !wanted.Ended() {
			t.Fatalf("another request was allowed; these are left: %+v", d.Status().Requests)
		}
		wanted.WasTold("allow")
	}
	row := func(n int) image.Point { return window.Min.Add(image.Pt(110, 100+48*n)) }

	// While the window has the keyboard, the island is a pill, and the window's card takes the shortcut.
	d.Island(340)
	d.Click(row(2))
	allowsOnly(hooks[2], 2)

	// The island takes over at the request that the user was looking at.
	d.Succeed("xdotool", "key", "Home", "Down")
	d.Succeed("xdotool", "sleep", "0.5", "search", "--name", "^Editor$", "windowactivate")
	d.Card()
	allowsOnly(hooks[1], 1)
}

func TestAShortcutInTheWindowFirstShowsARequestThatIsOutOfSight(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	d.Tell(claude, agenttest.Event("web", "UserPromptSubmit", fields{"prompt": "Selected in the window"}))
	d.Succeed("skerry")
	openedWindow(d)
	hook := asks(d, claude)
	d.UntilRequests(1)
	d.Succeed("xdotool", "sleep", "1.5", "key", "ctrl+alt+y", "sleep", "1.5")
	d.Island(340)
	d.Succeed("xdotool", "key", "ctrl+alt+n")
	hook.WasTold("deny")
}

func TestAShortcutAnswersNeitherOfTwoRequestsThatAreBothOnScreen(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	d.Tell(claude, agenttest.Event("web", "UserPromptSubmit", fields{"prompt": "Selected in the window"}))
	d.Succeed("skerry")
	openedWindow(d)
	d.Succeed("xdotool", "search", "--name", "^Editor$", "windowactivate")
	d.EditorHasKeyboard()
	onIsland := asks(d, claude)
	d.Card()
	d.Hook(claude, agenttest.Event("web", "PermissionRequest", agenttest.Bash("make web")))
	d.UntilRequests(2)
	d.Card()

	d.Succeed("xdotool", "key", "ctrl+alt+n", "sleep", "1", "key", "ctrl+alt+y")
	onIsland.WasTold("allow")
}
