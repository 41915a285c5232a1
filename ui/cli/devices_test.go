package cli_test

import (
	"image"
	"image/draw"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/present/qr"
)

// drawCell draws a terminal's cell as two squares, one above the other. Each is black if the character fills it.
func drawCell(picture *image.Gray, x, y int, cell rune) {
	const side = 6
	for half, filling := range []string{"▀█", "▄█"} {
		if !strings.ContainsRune(filling, cell) {
			square := image.Rect(0, 0, side, side).Add(image.Pt(side*x, side*(2*y+half)))
			draw.Draw(picture, square, image.White, image.Point{}, draw.Src)
		}
	}
}

// scan reads the QR code in a terminal's output as a camera would.
func scan(t *testing.T, output string) string {
	picture := image.NewGray(image.Rect(0, 0, 400, 400))
	for y, line := range strings.Split(output, "\n") {
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "\x1b[30;107m"), "\x1b")
		for x, cell := range []rune(line) {
			drawCell(picture, x, y, cell)
		}
	}
	text, err := qr.Read(picture)
	agenttest.Must(t, err)
	return text
}

func TestADesktopJoinsAServerThroughARelayThatIsKilledInMidRequest(t *testing.T) {
	desk, _ := serving(t)
	server := agenttest.NewBox(t)
	server.Succeed("skerry", "config", "set", "machine_name", "server")
	server.Script("claude", fakeClaude)
	server.StartSkerry("serve")
	relay, place := server.RunRelay("127.0.0.1:0")
	server.Succeed("skerry", "relay", "--listen", place, "--check")
	fails(t, server.Run("skerry", "relay", "--listen", "127.0.0.1:0"), "SKERRY_RELAY_TOKEN")
	fails(t, server.Run("skerry", "pair", "--relay", "http://"+place), "refused the token")
	server.Pair("--relay", "http://"+place)
	pairing := server.Start(server.Command("skerry", "pair"))
	agenttest.Eventually(t, "the code is shown", func() bool { return strings.Contains(pairing.Output(), "Code") })
	contains(t, desk.Succeed("skerry", "join", scan(t, pairing.Output())), "server is joined: Connected")
	paired := pairing.Wait()
	contains(t, paired.Out+paired.Err, "is paired.", "no keyring here")

	asks(server, "claude-code", "web", strings.Repeat("long ", 5000))
	long := desk.UntilRequests(1)[0]
	agenttest.Must(t, relay.Signal(syscall.SIGSTOP))
	contains(t, desk.Succeed("skerry", "status"), "server is not answering")
	agenttest.Must(t, relay.Signal(syscall.SIGCONT))
	desk.Succeed("skerry", "deny", long.ID)
	desk.UntilRequests(0)

	hook := asks(server, "claude-code", "api", "make")
	request := desk.UntilRequests(1)[0]
	contains(t, desk.Succeed("skerry", "status"), "server:api")
	agenttest.Must(t, relay.Signal(syscall.SIGSTOP))
	allowing := desk.Start(desk.Command("skerry", "allow", request.ID[:8]))
	server.Succeed("sleep", "0.5")
	said := relay.Stop(syscall.SIGKILL)
	server.RunRelay(place)
	hook.WasTold("allow")
	if allowing.Wait().Status != 0 {
		t.Errorf("allow gave %+v", allowing.Wait())
	}
	fails(t, desk.Run("skerry", "allow", request.ID), "already")
	lacks(t, said.Out+said.Err, agenttest.RelayToken)

	id := desk.Launch("claude-code", "--on", "server", "--", "Far away")
	contains(t, server.Read("args"), "Far away")
	desk.Succeed("skerry", "end", id)
	contains(t, server.Succeed("skerry", "doctor"), "Route", "Relay", "Connected", "Terminal: Not over a relay")
	name := strings.Fields(strings.Split(server.Succeed("skerry", "devices"), "\n")[1])[1]
	server.Succeed("skerry", "devices", "rename", name, "Laptop")
	server.Succeed("skerry", "devices", "terminal", "laptop", "on")
	contains(t, server.Succeed("skerry", "devices", "--json"), `"name":"Laptop","terminal":"on"`)
	server.Succeed("skerry", "devices", "revoke", "laptop")
	desk.UntilStates()
	contains(t, desk.Run("skerry", "doctor").Out, "Not paired any more", "revoked")
	desk.Succeed("skerry", "devices", "leave", "server")
	contains(t, desk.Succeed("skerry", "devices"), "No device is paired")
}

func TestNothingListensUntilADeviceIsInvitedAndBadLinksAreNamed(t *testing.T) {
	box := newBox(t)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	agenttest.Must(t, err)
	place := free.Addr().String()
	box.Succeed("skerry", "config", "set", "direct_listen", place)
	skerry := box.StartSkerry("serve")
	contains(t, box.Succeed("skerry", "devices"), "Closed until a device is paired")
	fails(t, box.Run("skerry", "pair"), "cannot listen on "+place)
	agenttest.Must(t, free.Close())
	agenttest.Eventually(t, "it can pair", func() bool {
		return strings.Contains(box.Run("skerry", "pair", "--json").Out, "http://"+place+"/#pair=")
	})
	for link, cause := range map[string]string{
		"nonsense":                       "not a pairing link",
		"http://" + place + "/#pair=ABC": "not a pairing code",
		"http://" + place + "/elsewhere/#pair=" + strings.Repeat("A", 20): "status 404",
		"ssh://-oProxyCommand=x": "not an SSH address",
		"ssh://me:secret@host":   "not an SSH address",
		"ssh://host":             "no ssh program",
	} {
		fails(t, box.Run("skerry", "join", link), cause)
	}
	skerry.Stop(syscall.SIGTERM)
	for text, cause := range map[string]string{`{"format":2}`: "newer Skerry", `{"devices":`: "devices.json"} {
		box.Write(".skerry/devices.json", text)
		skerry = box.StartSkerry("serve")
		fails(t, box.Run("skerry", "join", "http://"+place+" "+strings.Repeat("A", 20)), cause)
		contains(t, box.Run("skerry", "doctor").Out, cause)
		skerry.Stop(syscall.SIGTERM)
		if box.Read(".skerry/devices.json") != text {
			t.Error("the file was overwritten")
		}
	}
}

// logind stands in for the system's login manager, and counts the locks against sleep that are held.
type logind struct{ held atomic.Int32 }

func (l *logind) Inhibit(_, _, _, _ string) (dbus.UnixFD, *dbus.Error) {
	ours, theirs, _ := os.Pipe()
	descriptor := dbus.UnixFD(theirs.Fd())
	l.held.Add(1)
	time.AfterFunc(time.Second, func() { _ = theirs.Close() }) // by then the descriptor has been sent
	go func() {
		_, _ = ours.Read(make([]byte, 1))
		l.held.Add(-1)
	}()
	return descriptor, nil
}

func TestTheMachineIsKeptAwakeOnlyWhileAnAgentWorksForAPairedDevice(t *testing.T) {
	box := newBox(t)
	system := &logind{}
	address := box.StartBus()
	box.Env = append(box.Env[:len(box.Env)-1], "DBUS_SYSTEM_BUS_ADDRESS="+address)
	conn, err := dbus.Connect(address)
	agenttest.Must(t, err)
	defer conn.Close()
	agenttest.Must(t, conn.Export(system, "/org/freedesktop/login1", "org.freedesktop.login1.Manager"))
	_, err = conn.RequestName("org.freedesktop.login1", 0)
	agenttest.Must(t, err)
	box.Succeed("skerry", "config", "set", "keep_awake", "true")
	box.StartSkerry("serve")
	box.Tell("claude-code", event("api", "UserPromptSubmit", fields{"prompt": "Work"}))
	link := box.Pair("--listen", "127.0.0.1:0").Link
	if system.held.Load() != 0 {
		t.Error("it is held with no device")
	}
	phone, _ := agenttest.NewPhone(t, t.TempDir())
	agenttest.Must(t, core.Do(t.Context(), phone, core.Join{Link: link}))
	box.Succeed("sleep", "2")
	if system.held.Load() != 1 {
		t.Error("it is not held")
	}
	box.Tell("claude-code", event("api", "Stop"))
	agenttest.Eventually(t, "it is let go", func() bool { return system.held.Load() == 0 })
}
