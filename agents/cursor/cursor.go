// Package cursor is the adapter for Cursor, in its editor and its terminal. The adapter follows Cursor's documentation,
// and has not been run against Cursor.
package cursor

import (
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/lazy"
)

// Agent is the adapter for Cursor.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "cursor", Label: "Cursor", Badge: "Cu"},
			Name:         "cursor-agent",
			PathPattern:  lazy.Regexp(`/cursor-agent/versions/`),
			HeadlessArgs: []string{"-p", "--print"},
		},
		TaskFlag:   "--",
		ModelFlag:  "--model=",
		ResumeFlag: "--resume=",
		Modes: []program.Mode{
			{Name: "plan", Args: []string{"--mode=plan"}},
			{Name: "readOnly", Args: []string{"--mode=ask"}},
			{Name: "bypassPermissions", Args: []string{"--force"}},
		},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Approvals: core.ApprovalsGate}
}
