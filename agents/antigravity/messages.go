package antigravity

import (
	"skerry/agents/internal/payload"
	"skerry/core/adapter/hookwire"
)

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "continue", "reason": text})
}

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"injectSteps": []payload.Fields{{"userMessage": text}}})
}

// MostFollowUps implements [adapter.MessageReceiver]. Antigravity does not say which stops come after a follow-up, so
// this cap is never reached.
func (Agent) MostFollowUps() int { return 1 }
