package intake

import (
	"slices"
	"strings"
	"sync"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/pane"
	"skerry/platform/paths"
	"skerry/platform/process"
)

// maxUnlocated bounds how many sessions with an unknown runner are remembered.
const maxUnlocated = 1024

// A runnerFinder works out which process runs a session.
type runnerFinder struct {
	mu sync.Mutex
	// earlier holds the ancestors of the last hook of each session whose runner is not known yet.
	earlier map[string][]process.Info
}

// find returns the runner of the session that a hook belongs to, or the zero Runner if that cannot be told yet.
func (f *runnerFinder) find(session string, agent adapter.Agent, call hookwire.Call, hookPID int) core.Runner {
	lineage, err := process.Lineage(hookPID)
	if err != nil {
		return core.Runner{}
	}
	ancestors := lineage[1:]
	if call.Event == adapter.PluginEvent {
		ancestors = lineage // a plugin runs inside its agent's process
	}
	for len(ancestors) > 0 && runsHookCommand(ancestors[0]) {
		ancestors = ancestors[1:]
	}
	var runner core.Runner
	if locator, ok := agent.(adapter.ProcessLocator); ok {
		runner = locator.Locate(call, ancestors)
	}
	if runner.PID == 0 {
		runner.ID = f.commonAncestor(session, ancestors)
	}
	if runner.PID == 0 || runner.Shared {
		return runner
	}
	runner.TmuxSocket, _, _ = strings.Cut(call.Env["TMUX"], ",")
	runner.TmuxPane = call.Env["TMUX_PANE"]
	if runner.TmuxPane == "" { // inside tmux, the terminal's variables may describe one that closed long ago
		runner.Tab = pane.TabIn(call.Env)
	}
	return runner
}

// runsHookCommand reports whether a process is a shell that was started only to run the hook, as with sh -c.
func runsHookCommand(p process.Info) bool {
	isShell := strings.HasSuffix(p.Program, "sh") || p.Program == "powershell" || p.Program == "cmd"
	if !isShell || len(p.Args) < 3 {
		return false
	}
	hasFlag := strings.HasPrefix(p.Args[1], "-") || p.Program == "cmd"
	return hasFlag && strings.Contains(strings.Join(p.Args[2:], " "), paths.HookName)
}

// commonAncestor finds the process of an unfamiliar agent. Such an agent may call the hook through helpers
// that last for one event, so its process is the nearest ancestor that two calls share.
func (f *runnerFinder) commonAncestor(session string, ancestors []process.Info) process.ID {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range ancestors {
		if slices.ContainsFunc(f.earlier[session], func(before process.Info) bool { return before.ID == p.ID }) {
			delete(f.earlier, session)
			return p.ID
		}
	}
	if f.earlier == nil || len(f.earlier) >= maxUnlocated {
		f.earlier = map[string][]process.Info{}
	}
	f.earlier[session] = ancestors
	return process.ID{}
}
