package kiro

import (
	"skerry/agents/internal/payload"
	"skerry/core/adapter/hookwire"
)

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// Brief implements [adapter.MessageReceiver].
func (Agent) Brief(text string) hookwire.Reply { return hookwire.Reply{Output: []byte(text)} }

// Greet implements [adapter.StartContextReceiver].
func (a Agent) Greet(text string) hookwire.Reply { return a.Brief(text) }

// MostFollowUps implements [adapter.MessageReceiver]. Kiro's cap is not known.
func (Agent) MostFollowUps() int { return 3 }
