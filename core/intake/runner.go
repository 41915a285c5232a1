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

const maxUnlocated = 1024

// A runnerFinder works out which process runs a session.
type runnerFinder struct {
	mu sync.Mutex
	// earlier holds the ancestors of the last hook of each session whose runner is not known yet.
	earlier map[string][]process.Info
}

func (f *runnerFinder) find(session string, agent adapter.Agent, call hookwire.Call, hookPID int) core.Runner {
	lineage, err := process.Lineage(hookPID)
	if err != nil {
		return core.Runner{}
	}
	ancestors := lineage[1:]
	if call.Event == adapter.PluginEvent {
		ancestors = lineage // it runs inside its agent
	}
	for len(ancestors) > 0 && runsHookCommand(ancestors[0]) {
		ancestors = ancestors[1:]
	}
	var runner core.Runner
	if locator, ok := agent.(adapter.ProcessLocator); ok {
		runner = locator.Locate(call, ancestors)
	}
	if runner.PID == 0 {
		runner.ID = f.common(session, ancestors)
	}
	if runner.PID != 0 && !runner.Shared {
		runner.TmuxSocket, _, _ = strings.Cut(call.Env["TMUX"], ",")
		runner.TmuxPane = call.Env["TMUX_PANE"]
	}
	if runner.PID != 0 && !runner.Shared && runner.TmuxPane == "" { // in tmux these may be of a terminal long closed
		runner.Tab = pane.TabIn(call.Env)
	}
	return runner
}

func runsHookCommand(p process.Info) bool {
	isShell := strings.HasSuffix(p.Program, "sh") || p.Program == "powershell" || p.Program == "cmd"
	return isShell && len(p.Args) >= 3 && (strings.HasPrefix(p.Args[1], "-") || p.Program == "cmd") &&
		strings.Contains(strings.Join(p.Args[2:], " "), paths.HookName)
}

// common finds an unfamiliar tool. It may call the hook through helpers that
// last for one event, so it is the nearest ancestor that two calls share.
func (f *runnerFinder) common(session string, ancestors []process.Info) process.ID {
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
