package cline

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// Locate implements [adapter.ProcessLocator]. The plugin runs in a child process of either the terminal's Cline or a
// shared daemon.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	if call.Event == adapter.PluginEvent && len(ancestors) > 1 {
		ancestors = ancestors[1:]
	}
	runner := a.Command.Locate(call, ancestors)
	if runner.PID == 0 {
		return runner
	}
	args := ancestors[0].Args
	runner.Shared = slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "hub-daemon") })
	runner.Unattended = !runner.Shared && runsOnce(args[1:])
	return runner
}

// runsOnce reports whether the arguments give Cline a task, and no flag that keeps it open after the task.
func runsOnce(args []string) bool {
	hasTask := false
	for i, arg := range args {
		if slices.Contains([]string{"-i", "--tui", "--acp", "--id"}, arg) {
			return false
		}
		isFlagOrPath := strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "/")
		isFlagValue := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(arg, " ")
		if !isFlagOrPath && !isFlagValue {
			hasTask = true
		}
	}
	return hasTask
}
