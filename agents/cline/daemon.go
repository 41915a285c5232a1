package cline

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// Locate implements [adapter.ProcessLocator]. The plugin runs in a process of its own, under the terminal's or a shared daemon.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	if call.Event == adapter.PluginEvent && len(ancestors) > 1 {
		ancestors = ancestors[1:]
	}
	runner := a.Command.Locate(call, ancestors)
	runner.Shared = runner.PID != 0 &&
		slices.ContainsFunc(ancestors[0].Args, func(arg string) bool { return strings.Contains(arg, "hub-daemon") })
	runner.Unattended = runner.PID != 0 && !runner.Shared && runsOnce(ancestors[0].Args[1:])
	return runner
}

// runsOnce reports whether it was given a task and not told to stay.
func runsOnce(args []string) bool {
	task := false
	for i, arg := range args {
		if slices.Contains([]string{"-i", "--tui", "--acp", "--id"}, arg) {
			return false
		}
		task = task ||
			!strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "/") &&
				(i == 0 || !strings.HasPrefix(args[i-1], "-") || strings.Contains(arg, " "))
	}
	return task
}
