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

// A Terminal is where a process runs. Under tmux, the pane says more about that than the process's ancestors do.
type Terminal struct {
	PID                  int
	TmuxSocket, TmuxPane string
	Tab                  pane.Tab
	// Folder is the project's folder, which tells an editor's windows apart.
	Folder string
}

// ShownBy reports whether the window of process owner is sure to show the
// terminal. A program with several tabs or windows could be showing any of
// them, and an editor may not be showing its terminal at all.
func (t Terminal) ShownBy(owner int) bool {
	if t.isSelectedTabOf(owner) {
		return true
	}
	viewers := []int{t.PID}
	if t.TmuxPane != "" {
		viewers = t.tmuxClients()
	}
	return owner > 0 && slices.ContainsFunc(viewers, func(pid int) bool { return onlyTerminalOf(owner, pid) })
}

// isSelectedTabOf reports whether owner is the terminal's program, and says that the terminal's tab is selected.
func (t Terminal) isSelectedTabOf(owner int) bool {
	if !t.Tab.Controllable() {
		return false
	}
	lineage, _ := process.Lineage(t.PID)
	isAncestor := slices.ContainsFunc(lineage, func(p process.Info) bool { return p.PID == owner })
	return isAncestor && t.Tab.Selected(context.Background())
}

// onlyTerminalOf reports whether process pid runs in the only terminal that process owner has opened.
func onlyTerminalOf(owner, pid int) bool {
	lineage, _ := process.Lineage(pid)
	at := slices.IndexFunc(lineage, func(p process.Info) bool { return p.PID == owner })
	if at < 1 {
		return false
	}
	terminal := lineage[0].Terminal
	if terminal == 0 || lineage[at-1].Terminal != terminal {
		return false
	}
	ownersTerminal := lineage[at].Terminal
	for _, child := range process.Children(owner) {
		if child.Terminal != 0 && child.Terminal != terminal && child.Terminal != ownersTerminal {
			return false
		}
	}
	return true
}

// tmuxClients returns the process ids of the tmux clients whose active pane is the terminal's.
func (t Terminal) tmuxClients() []int {
	var clients []int
	list := t.tmux(context.Background(), "list-clients", "-F", "#{pane_id} #{client_pid}")
	for line := range strings.Lines(list) {
		shown, client, _ := strings.Cut(strings.TrimSpace(line), " ")
		if pid, err := strconv.Atoi(client); err == nil && shown == t.TmuxPane {
			clients = append(clients, pid)
		}
	}
	return clients
}
