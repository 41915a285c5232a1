package qwen

import (
	"context"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/pane"
)

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply {
	return payload.ContextOutput("UserPromptSubmit", text)
}

// ContextAtStart implements [adapter.StartContextReceiver].
func (Agent) ContextAtStart(text string) hookwire.Reply {
	return payload.ContextOutput("SessionStart", text)
}

// MostFollowUps implements [adapter.MessageReceiver]. Qwen Code drops the eighth follow-up in a row.
func (Agent) MostFollowUps() int { return 7 }

func readPrompt(screen pane.Screen) (draft string, found bool) {
	draft, found = program.TextInBox(screen, "─", ">")
	if !found {
		draft, found = program.TextInBox(screen, "─", "*") // the mark of the mode that never asks
	}
	if strings.HasPrefix(draft, "Type your message or @path/to/file") {
		draft = ""
	}
	return draft, found && !strings.Contains(screen.Whole, "esc to cancel")
}

// Preserves implements [adapter.TextPreserver].
func (Agent) Preserves(delivery adapter.DeliveryPath, text string) bool {
	return program.GeminiPreserves(delivery, text)
}

// RunCommand implements [adapter.CommandRunner]. No space is added, because Enter would then pick the command's first
// subcommand.
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	return program.Enter(ctx, session, readPrompt, command)
}
