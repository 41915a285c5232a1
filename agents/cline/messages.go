package cline

import (
	"context"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/pane"
)

// Halt implements [adapter.NextToolStopper].
func (Agent) Halt(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"stop": true, "cancel": true, "errorMessage": reason})
}

// Listens implements [adapter.SelectiveReceiver].
func (Agent) Listens(session core.Session) bool { return session.Label != extensionLabel }

// RunCommand implements [adapter.CommandRunner].
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	return program.Submit(ctx, session, readPrompt, command)
}

func readPrompt(screen pane.Screen) (draft string, found bool) {
	draft, found = program.TextInBox(screen, "─", "❯")
	if draft == "Ask anything..." {
		draft = ""
	}
	return draft, found
}
