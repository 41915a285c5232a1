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

// readPrompt returns the text in Pi's input box. An open dialog counts as a draft, since Pi draws both in that box.
func readPrompt(screen pane.Screen) (draft string, found bool) {
	return program.TextInBox(screen, "─", "")
}
