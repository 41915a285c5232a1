package cline

import (
	"context"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/pane"
)

// RunCommand implements [adapter.CommandRunner].
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	return program.Submit(ctx, session, readPrompt, command)
}

func readPrompt(screen pane.Screen) (draft string, found bool) {
	draft, found = program.TextInBox(screen, "─", "❯")
	if draft == "Ask anything..." {
		draft = ""
	}
	return draft, found
}
