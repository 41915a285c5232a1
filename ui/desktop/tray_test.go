//go:build linux && cgo

package desktop_test

import (
	"testing"

	"github.com/godbus/dbus/v5"

	"skerry/core"
	"skerry/test/agenttest"
)

// A panel is a desktop's tray and notification service, on a bus of the test's own.
type panel struct {
	t       *testing.T
	conn    *dbus.Conn
	items   chan string
	item    string
	notices chan string
	closed  chan string
}

func startPanel(t *testing.T, d *agenttest.Desktop) *panel {
	conn, err := dbus.Connect(d.StartBus())
	agenttest.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	p := &panel{t: t, conn: conn, items: make(chan string, 9), notices: make(chan string, 9), closed: make(chan string, 9)}
	for name, path := range map[string]dbus.ObjectPath{
		"org.kde.StatusNotifierWatcher": "/StatusNotifierWatcher",
		"org.freedesktop.Notifications": "/org/freedesktop/Notifications",
	} {
		agenttest.Must(t, conn.Export(p, path, name))
		_, err := conn.RequestName(name, 0)
		agenttest.Must(t, err)
	}
	return p
}

func (p *panel) RegisterStatusNotifierItem(sender dbus.Sender, _ string) *dbus.Error {
	p.items <- string(sender)
	return nil
}

func (*panel) GetCapabilities() ([]string, *dbus.Error) { return []string{"body", "body-markup"}, nil }

func (p *panel) Notify(
	_ string,
	_ uint32,
	_, title, body string,
	_ []string,
	_ map[string]dbus.Variant,
	_ int32,
) (uint32, *dbus.Error) {
	p.notices <- title + ": " + body
	return 1, nil
}

func (p *panel) CloseNotification(uint32) *dbus.Error {
	p.closed <- ""
	return nil
}

func (p *panel) next(from chan string, what string) string {
	p.t.Helper()
	agenttest.Eventually(p.t, what, func() bool { return len(from) > 0 })
	return <-from
}

func (p *panel) notified(want string) {
	p.t.Helper()
	if got := p.next(p.notices, "there is a notification"); got != want {
		p.t.Errorf("got %q, want %q", got, want)
	}
}

// choose clicks an item of the tray's menu.
func (p *panel) choose(label string) {
	p.t.Helper()
	if p.item == "" {
		p.item = p.next(p.items, "the icon is in the tray")
	}
	menu := p.conn.Object(p.item, "/StatusNotifierMenu")
	agenttest.Eventually(p.t, "the menu has "+label, func() bool {
		var revision uint32
		var root struct {
			ID       int32
			Values   map[string]dbus.Variant
			Children []dbus.Variant
		}
		_ = menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root)
		for _, child := range root.Children {
			if item := child.Value().([]any); item[1].(map[string]dbus.Variant)["label"].Value() == label {
				return menu.Call("com.canonical.dbusmenu.Event", 0, item[0], "clicked", dbus.MakeVariant(""), uint32(0)).Err == nil
			}
		}
		return false
	})
}

func TestTheTrayHidesTheIslandAndNotificationsTakeOver(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	p := startPanel(t, d)
	skerry := d.StartSkerry()
	away := func() {
		agenttest.Eventually(t, "the island is away", func() bool { return d.Find(agenttest.IslandTitle) == "" })
	}
	setting := func(key, value string) {
		agenttest.Eventually(t, key+" is "+value, func() bool {
			return d.Succeed("skerry", "config", "get", key) == value+"\n"
		})
	}
	finish := func(text string) {
		d.Tell(claude, agenttest.Event("api", "Stop", fields{"last_assistant_message": text}))
	}
	d.Island(44)
	finish("The island shows this one.")
	d.Island(340)

	p.choose("Tray only")
	away()
	hook := asks(d, claude)
	d.Press(agenttest.AllowButton)
	hook.WasTold("allow")
	away()
	d.EditorHasKeyboard()
	finish(`<a href="x">done</a> & dusted`)
	p.notified(`Claude Code is done in api: &lt;a href="x"&gt;done&lt;/a&gt; &amp; dusted`)

	p.choose("Hide the island")
	setting("island", "hidden")
	asks(d, "codex").WasNeutral() // there is nowhere to answer it
	p.next(p.notices, "Codex needs the user")

	if len(p.closed) > 0 {
		t.Error("a notification was withdrawn that had no request")
	}
	asks(d, claude)
	p.next(p.notices, "Claude Code needs the user")
	d.Succeed("skerry", "deny", d.UntilRequests(1)[0].ID)
	p.next(p.closed, "the answered request's notification is withdrawn")

	p.choose("Pause notifications")
	setting("notifications", "false")
	agenttest.Sees(t, d.Dial(), "the pause is in force", func(s *core.Snapshot) bool { return !s.Settings.Notifications })
	for len(p.notices) > 0 {
		<-p.notices
	}
	d.Tell(claude, agenttest.Event("api", "StopFailure", fields{"error": "unheard"}))
	p.choose("Show the island")
	d.Island(340)
	p.choose("Settings")
	d.Window("Skerry")
	p.choose("Quit Skerry")
	if result := skerry.Wait(); result.Status != 0 || len(p.notices) > 0 {
		close(p.notices)
		t.Errorf("it ended with %+v, after the notification %q", result, <-p.notices)
	}
}
