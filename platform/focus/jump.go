package focus

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"skerry/platform/process"
)

// Why a terminal cannot be brought up.
var (
	ErrDetached = errors.New("no terminal shows its tmux server")
	ErrNoWindow = errors.New("its window cannot be found")
	// ErrNotPermitted is macOS's, until the user lets Skerry control that terminal.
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
	selected := t.Tab.Known() && t.Tab.Select(ctx) == nil
	lineage, _ := process.Lineage(viewer)
	if err := t.raise(ctx, lineage); !selected {
		return err
	}
	return nil
}

// selectPane shows it in a client that is in its session, or else in the one that was used last.
func (t Terminal) selectPane(ctx context.Context) (client int, err error) {
	var best []string
	for _, target := range [][]string{{"-t", t.TmuxPane}, nil} {
		for line := range strings.Lines(t.tmux(ctx, append([]string{"list-clients", "-F", "#{client_activity} #{client_pid} #{client_name}"}, target...)...)) {
			if fields := strings.SplitN(
				strings.TrimSpace(line),
				" ",
				3,
			); len(fields) == 3 &&
				(best == nil || fields[0] > best[0]) {
				best = fields
			}
		}
		if best != nil {
			t.tmux(ctx, "switch-client", "-c", best[2], "-t", t.TmuxPane)
			return strconv.Atoi(best[1])
		}
	}
	return 0, ErrDetached
}

func (t Terminal) tmux(ctx context.Context, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, tmuxTime)
	defer cancel()
	command := process.Command(ctx, "tmux", append([]string{"-S", t.TmuxSocket}, args...)...)
	command.WaitDelay = tmuxTime
	output, _ := command.Output()
	return string(output)
}
