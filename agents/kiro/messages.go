package kiro

import (
	"skerry/agents/internal/payload"
	"skerry/core/adapter/hookwire"
)

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply { return hookwire.Reply{Output: []byte(text)} }

// ContextAtStart implements [adapter.StartContextReceiver].
func (a Agent) ContextAtStart(text string) hookwire.Reply { return a.ContextAtPrompt(text) }

// MostFollowUps implements [adapter.MessageReceiver]. Kiro's cap is not known.
func (Agent) MostFollowUps() int { return 3 }
