package agenttest

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"skerry/platform/process"
)

// ownTmuxSocket is the socket of Skerry's own tmux server, relative to the home.
const ownTmuxSocket = ".skerry/tmux.sock"

// A Terminal is a session on the box's tmux server, which stands for the user's own.
// Skerry starts its sessions on another server, which [Box.SkerryTmux] reaches.
type Terminal struct {
	box  *Box
	name string
}

// Tmux returns the command line that runs a tmux command on the box's server.
func (b *Box) Tmux(args ...string) []string {
	return append([]string{"tmux", "-S", filepath.Join(b.Home, "..", "run", "tmux"), "-f", "/dev/null"}, args...)
}

func (b *Box) tmux(args ...string) Result {
	line := b.Tmux(args...)
	return b.Run(line[0], line[1:]...)
}

// OpenPane runs a command in a new terminal, in a folder of the home. The screen is logged if the test fails.
func (b *Box) OpenPane(name, dir string, command ...string) *Terminal {
	b.T.Helper()
	args := []string{"new-session", "-d", "-s", name, "-x", "140", "-y", "50", "-c", b.Path(dir), "--", "env"}
	if result := b.tmux(append(args, command...)...); result.Status != 0 {
		b.T.Fatalf("tmux: %+v", result)
	}
	t := &Terminal{box: b, name: name}
	b.T.Cleanup(func() {
		if b.T.Failed() {
			b.T.Logf("terminal %s:\n%s", name, strings.TrimSpace(t.Screen()))
		}
		t.Close()
	})
	return t
}

// Close closes the terminal, as a user closing its window would.
func (t *Terminal) Close() {
	line := t.box.Tmux("kill-session", "-t", t.name)
	_ = t.box.Command(line[0], line[1:]...).Run() // the session may have ended already
}

// PID returns the id of the process that the terminal was opened with.
func (t *Terminal) PID() (pid int) {
	result := t.box.tmux("display-message", "-p", "-t", t.name, "#{pane_pid}")
	_, err := fmt.Sscan(result.Out, &pid)
	Must(t.box.T, err)
	return pid
}

// Screen returns the text that the terminal shows.
func (t *Terminal) Screen() string {
	line := t.box.Tmux("capture-pane", "-p", "-J", "-t", t.name)
	screen, _ := t.box.Command(line[0], line[1:]...).Output()
	return string(screen)
}

// Shows waits until text is on the screen.
func (t *Terminal) Shows(text string) {
	t.box.T.Helper()
	Eventually(t.box.T, "terminal "+t.name+" shows "+text, func() bool { return strings.Contains(t.Screen(), text) })
}

// Press sends keys, by their tmux names. It pauses before each key,
// because agents drop keys that come right after a dialog opens, or take them for a paste.
func (t *Terminal) Press(keys ...string) {
	for _, key := range keys {
		time.Sleep(500 * time.Millisecond)
		t.box.tmux("send-keys", "-t", t.name, key)
	}
}

// PressRepeatedly sends a key several times, quickly enough for a double press to count as one.
func (t *Terminal) PressRepeatedly(key string, times int) {
	t.Press(key)
	for range times - 1 {
		time.Sleep(150 * time.Millisecond)
		t.box.tmux("send-keys", "-t", t.name, key)
	}
}

// Type types a text, without pressing Enter.
func (t *Terminal) Type(text string) { t.box.tmux("send-keys", "-t", t.name, "-l", "--", text) }

// Submit types a prompt and sends it.
func (t *Terminal) Submit(prompt string) {
	t.box.T.Helper()
	t.Type(prompt)
	t.Shows(prompt)
	t.Press("Enter")
}

// SkerryTmux runs a tmux command on the server where Skerry starts its sessions, and returns the output.
func (b *Box) SkerryTmux(args ...string) string {
	args = append([]string{"-u", "-S", b.Path(ownTmuxSocket)}, args...)
	output, _ := b.Command("tmux", args...).Output()
	return string(output)
}

// endTerminals ends Skerry's tmux server and the programs in it, which would otherwise outlive Skerry.
func (b *Box) endTerminals() {
	if !b.Has(ownTmuxSocket) {
		return
	}
	if b.T.Failed() {
		b.T.Logf("Skerry's latest terminal:\n%s", strings.TrimSpace(b.SkerryTmux("capture-pane", "-p")))
	}
	var pid int
	_, _ = fmt.Sscan(b.SkerryTmux("display-message", "-p", "#{pid}"), &pid)
	if server, err := process.Identify(pid); err == nil {
		process.End(process.Family(server), time.Second)
	}
}

// Launch runs "skerry start" with these arguments, and returns the id of the new session.
func (b *Box) Launch(args ...string) string {
	b.T.Helper()
	return strings.TrimSpace(b.Succeed("skerry", append([]string{"start"}, args...)...))
}

// SkerryTerminalShows waits until text is on the screen of the latest terminal that Skerry started.
func (b *Box) SkerryTerminalShows(text string) {
	b.T.Helper()
	Eventually(b.T, "Skerry's terminal shows "+text, func() bool {
		return strings.Contains(b.SkerryTmux("capture-pane", "-p", "-J"), text)
	})
}
