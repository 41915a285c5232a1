package gemini

import (
	"context"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
)

// Preserves implements [adapter.TextPreserver].
func (Agent) Preserves(delivery adapter.DeliveryPath, text string) bool {
	return program.GeminiPreserves(delivery, text)
}

// RunCommand implements [adapter.CommandRunner]. After a space, Enter would pick the first of its subcommands.
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	return program.Enter(ctx, session, readPrompt, command)
}
