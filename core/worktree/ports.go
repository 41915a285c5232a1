package worktree

import (
	"net"
	"strconv"

	"skerry/core/store"
	"skerry/platform/files"
)

// The ports are below those that systems hand out by themselves, and above those that projects usually take.
const (
	firstPort = 20000
	lastPort  = 32000
	portsEach = 10
)

// Env returns the variables for a project's commands and agents in a checkout, which gets its ports if it has none.
func (w *Worktrees) Env(root string) []string {
	if w.At(root).Port == 0 {
		w.Update(root, func(record *store.WorktreeRecord) {
			if record.Port == 0 {
				record.Port = w.freePorts()
			}
		})
	}
	record := w.At(root)
	return []string{"SKERRY_ROOT=" + record.Repository, "SKERRY_PORT=" + strconv.Itoa(record.Port)}
}

// freePorts returns the first of some ports that no checkout has and nothing listens on, or 0.
// The caller holds the lock.
func (w *Worktrees) freePorts() int {
	taken := map[int]bool{}
	for _, record := range w.records {
		taken[record.Port] = taken[record.Port] || files.Exists(record.Path)
	}
	for first := firstPort; first < lastPort; first += portsEach {
		if !taken[first] && allFree(first) {
			return first
		}
	}
	return 0
}

func allFree(first int) bool {
	for port := first; port < first+portsEach; port++ {
		listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
		if err != nil {
			return false
		}
		_ = listener.Close()
	}
	return true
}
