package cursor

import (
	"skerry/agents/internal/payload"
	"skerry/core/adapter/hookwire"
)

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"followup_message": text})
}

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"continue": true, "additional_context": text})
}

// MostFollowUps implements [adapter.MessageReceiver].
func (Agent) MostFollowUps() int { return 5 }
