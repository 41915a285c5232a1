package windsurf

import (
	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// FollowUp implements [adapter.MessageReceiver].
func (a Agent) FollowUp(text string) hookwire.Reply { return a.Refuse(text) }

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply {
	return payload.ContextOutput("UserPromptSubmit", text)
}

// ContextAtStart implements [adapter.StartContextReceiver].
func (Agent) ContextAtStart(text string) hookwire.Reply {
	return payload.ContextOutput("SessionStart", text)
}

// MostFollowUps implements [adapter.MessageReceiver]. Devin's cap is not known.
func (Agent) MostFollowUps() int { return 3 }

// Listens implements [adapter.SelectiveReceiver].
func (Agent) Listens(session core.Session) bool { return session.Label != cascadeLabel }
