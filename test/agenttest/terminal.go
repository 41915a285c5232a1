package agenttest

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"skerry/platform/process"
)

// A Terminal is a session on the box's own tmux server.
type Terminal struct {
	box  *Box
	name string
}

// Tmux gives the command line that reaches the box's tmux server.
func (b *Box) Tmux(args ...string) []string {
	return append([]string{"tmux", "-S", filepath.Join(b.Home, "..", "run", "tmux"), "-f", "/dev/null"}, args...)
}

func (b *Box) tmux(args ...string) Result {
	line := b.Tmux(args...)
	return b.Run(line[0], line[1:]...)
}

// OpenPane runs a command in a folder of the home. Its screen is logged if the test fails.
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
	_ = t.box.Command(line[0], line[1:]...).Run() // it may have ended by itself
}

// PID gives the process that the terminal was opened with.
func (t *Terminal) PID() (pid int) {
	_, err := fmt.Sscan(t.box.tmux("display-message", "-p", "-t", t.name, "#{pane_pid}").Out, &pid)
	Must(t.box.T, err)
	return pid
}

// Screen gives what the terminal shows.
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

// Press sends keys, by their tmux names. Agents drop keys that come right after a dialog opens, or take them for a paste.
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

// Type types a text.
func (t *Terminal) Type(text string) { t.box.tmux("send-keys", "-t", t.name, "-l", "--", text) }

// Submit types a prompt and sends it.
func (t *Terminal) Submit(prompt string) {
	t.box.T.Helper()
	t.Type(prompt)
	t.Shows(prompt)
	t.Press("Enter")
}

// OwnTmux runs a command on the server that Skerry starts its sessions on, and gives its output.
func (b *Box) OwnTmux(args ...string) string {
	output, _ := b.Command("tmux", append([]string{"-u", "-S", b.Path(".skerry/tmux.sock")}, args...)...).Output()
	return string(output)
}

// endTerminals ends what Skerry has started, which would outlive it.
func (b *Box) endTerminals() {
	if b.Has(".skerry/tmux.sock") {
		if b.T.Failed() {
			b.T.Logf("Skerry's latest terminal:\n%s", strings.TrimSpace(b.OwnTmux("capture-pane", "-p")))
		}
		var pid int
		_, _ = fmt.Sscan(b.OwnTmux("display-message", "-p", "#{pid}"), &pid)
		if server, err := process.Identify(pid); err == nil {
			process.End(process.Family(server), time.Second)
		}
	}
}

// Launch starts a session with these arguments, and gives its id.
func (b *Box) Launch(args ...string) string {
	b.T.Helper()
	return strings.TrimSpace(b.Succeed("skerry", append([]string{"start"}, args...)...))
}

// OwnTerminalShows waits until text is on the screen of the latest terminal that Skerry started.
func (b *Box) OwnTerminalShows(text string) {
	b.T.Helper()
	Eventually(
		b.T,
		"Skerry's terminal shows "+text,
		func() bool { return strings.Contains(b.OwnTmux("capture-pane", "-p", "-J"), text) },
	)
}
