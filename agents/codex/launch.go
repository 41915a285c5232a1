package codex

import (
	"slices"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
)

const planMode = "plan"

// modes gives the sandbox and the approval policy of each.
var modes = map[string][2]string{
	"readOnly": {"read-only", "on-request"}, "workspace": {"workspace-write", "on-request"},
	planMode: {"read-only", "on-request"}, "bypassPermissions": {"danger-full-access", "never"},
}

var gates = program.Gates{
	{`Hooks need review`, "gate.hooks"},
	{`(?i)Do you trust|trust this (folder|directory)`, "gate.trust"},
	{`Sign in with ChatGPT|Finish signing in`, "gate.login"},
	{`(?i)Press enter to (continue|confirm)|Would you like to (run|make)`, "gate.question"},
}

// Offer implements [adapter.Launcher].
func (a Agent) Offer(host adapter.Host) core.LaunchOption {
	return core.LaunchOption{
		Program:    program.Find(host, a.Identity().Name, "codex"),
		Model:      true,
		Structured: true,
		Modes:      []string{"readOnly", "workspace", planMode, "bypassPermissions"},
	}
}

// Recipe implements [adapter.Launcher]. Under the daemon, the session would not be this terminal's.
func (Agent) Recipe(_ adapter.Host, start adapter.LaunchSpec) adapter.LaunchCommand {
	args := []string{start.Program}
	if start.Resume != "" {
		args = append(args, "resume")
	}
	args = append(append(args, "--no-daemon"), start.Extra...)
	if start.Model != "" {
		args = append(args, "--model="+start.Model)
	}
	if mode, chosen := modes[start.Mode]; chosen {
		args = append(args, "--sandbox="+mode[0], "--ask-for-approval="+mode[1])
	}
	for _, image := range start.Images {
		args = append(args, "--image="+image)
	}
	if last := start.Resume + start.Task; last != "" {
		args = append(args, "--", last)
	}
	return adapter.LaunchCommand{Args: args}
}

// Gate implements [adapter.Launcher].
func (Agent) Gate(screen string) *core.Message { return gates.Find(screen) }

// ServerArgs implements [adapter.ServerDriver].
func (Agent) ServerArgs(start adapter.LaunchSpec, socket string) []string {
	if start.Mode == core.ReviewMode {
		start.Extra = reviewArgs(start)
	}
	return slices.Concat([]string{start.Program, "app-server", "--listen", "unix://" + socket}, start.Extra)
}

// ViewerArgs implements [adapter.ServerDriver].
func (Agent) ViewerArgs(program, socket string, session core.Session) []string {
	return []string{program, "resume", "--remote", "unix://" + socket, "--", session.Native}
}
