// Package focus tells whether the user is looking at a given terminal, and takes them to it.
package focus

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"skerry/platform/pane"
	"skerry/platform/process"
)

const tmuxTime = 300 * time.Millisecond

// A Terminal is where a process runs. Under tmux, the pane says more than its ancestors do.
type Terminal struct {
	PID                  int
	TmuxSocket, TmuxPane string
	Tab                  pane.Tab
	// Folder is its project, which tells an editor's windows apart.
	Folder string
}

// ShownBy reports whether the window of process owner is sure to show the
// terminal. A program with several tabs or windows could be showing any of
// them, and an editor may not be showing its terminal at all.
func (t Terminal) ShownBy(owner int) bool {
	viewers := []int{t.PID}
	if lineage, _ := process.Lineage(
		t.PID,
	); t.Tab.Known() && slices.ContainsFunc(lineage, func(p process.Info) bool { return p.PID == owner }) &&
		t.Tab.Selected(context.Background()) {
		return true
	}
	if t.TmuxPane != "" {
		viewers = t.tmuxClients()
	}
	return owner > 0 && slices.ContainsFunc(viewers, func(pid int) bool { return onlyTerminalOf(owner, pid) })
}

func onlyTerminalOf(owner, pid int) bool {
	lineage, _ := process.Lineage(pid)
	at := slices.IndexFunc(lineage, func(p process.Info) bool { return p.PID == owner })
	if at < 1 || lineage[0].Terminal == 0 || lineage[at-1].Terminal != lineage[0].Terminal {
		return false
	}
	return !slices.ContainsFunc(process.Children(owner), func(child process.Info) bool {
		return child.Terminal != 0 && child.Terminal != lineage[0].Terminal && child.Terminal != lineage[at].Terminal
	})
}

// tmuxClients gives the clients in which the pane is the active one.
func (t Terminal) tmuxClients() []int {
	var clients []int
	for line := range strings.Lines(t.tmux(context.Background(), "list-clients", "-F", "#{pane_id} #{client_pid}")) {
		shown, client, _ := strings.Cut(strings.TrimSpace(line), " ")
		if pid, err := strconv.Atoi(client); err == nil && shown == t.TmuxPane {
			clients = append(clients, pid)
		}
	}
	return clients
}
