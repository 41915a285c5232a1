package focus

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"skerry/platform/process"
)

// The reasons why a terminal cannot be brought to the front.
var (
	ErrDetached = errors.New("no terminal shows its tmux server")
	ErrNoWindow = errors.New("its window cannot be found")
	// ErrNotPermitted occurs on macOS, until the user lets Skerry control that terminal's app.
	ErrNotPermitted = errors.New("automation is not permitted")
)

// Jump brings a terminal's pane and window to the front.
func (t Terminal) Jump(ctx context.Context) error {
	viewer := t.PID
	if t.TmuxPane != "" {
		var err error
		viewer, err = t.selectPane(ctx)
		if err != nil {
			return err
		}
	}
	selected := t.Tab.Controllable() && t.Tab.Select(ctx) == nil
	lineage, _ := process.Lineage(viewer)
	err := t.raise(ctx, lineage)
	if selected { // selecting the tab counts as a success, even if its window could not be raised
		return nil
	}
	return err
}

// selectPane shows the pane in a tmux client that is in the pane's session, or else in the client that
// was used last. It returns that client's process id.
func (t Terminal) selectPane(ctx context.Context) (pid int, err error) {
	client, found := t.lastUsedClient(ctx, "-t", t.TmuxPane)
	if !found {
		client, found = t.lastUsedClient(ctx)
	}
	if !found {
		return 0, ErrDetached
	}
	t.tmux(ctx, "switch-client", "-c", client.name, "-t", t.TmuxPane)
	return strconv.Atoi(client.pid)
}

type tmuxClient struct{ activity, pid, name string }

// lastUsedClient returns the client with the latest activity, of those that list-clients gives with these flags.
func (t Terminal) lastUsedClient(ctx context.Context, flags ...string) (last tmuxClient, found bool) {
	args := append([]string{"list-clients", "-F", "#{client_activity} #{client_pid} #{client_name}"}, flags...)
	for line := range strings.Lines(t.tmux(ctx, args...)) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if len(fields) != 3 {
			continue
		}
		client := tmuxClient{activity: fields[0], pid: fields[1], name: fields[2]}
		if !found || client.activity > last.activity {
			last = client
			found = true
		}
	}
	return last, found
}

// tmux runs a tmux command and returns its output, or "" if it fails.
func (t Terminal) tmux(ctx context.Context, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, tmuxTime)
	defer cancel()
	command := process.Command(ctx, "tmux", append([]string{"-S", t.TmuxSocket}, args...)...)
	command.WaitDelay = tmuxTime
	output, _ := command.Output()
	return string(output)
}
