package pi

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

// readPrompt takes a dialog for a draft, since Pi draws both in the same box.
func readPrompt(screen pane.Screen) (draft string, found bool) {
	return program.TextInBox(screen, "─", "")
}
