package copilot

import (
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core/adapter/hookwire"
	"skerry/platform/pane"
)

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"additionalContext": text})
}

// MostFollowUps implements [adapter.MessageReceiver]. Copilot drops the ninth follow-up in a row.
func (Agent) MostFollowUps() int { return 8 }

func readPrompt(screen pane.Screen) (draft string, found bool) {
	draft, found = program.TextInBox(screen, "─▄▀╻╹", "❯")
	return draft, found && !strings.Contains(screen.Whole, "esc cancel")
}
