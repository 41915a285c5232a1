package qwen

import (
	"context"

	"skerry/agents/internal/program"
	"skerry/core"
)

// Preserves implements [core.TextPreserver].
func (Agent) Preserves(passage core.DeliveryPath, text string) bool {
	return program.GeminiPreserves(passage, text)
}

// RunCommand implements [core.CommandRunner]. After a space, Enter would pick the first of its subcommands.
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	return program.Enter(ctx, session, inputIn, command)
}
