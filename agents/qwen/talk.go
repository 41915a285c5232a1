package qwen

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

// RunCommand implements [adapter.CommandRunner]. No space is added, because Enter would then pick the command's first
// subcommand.
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	return program.Enter(ctx, session, readPrompt, command)
}
