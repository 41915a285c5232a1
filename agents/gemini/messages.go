package gemini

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
func (a Agent) FollowUp(text string) hookwire.Reply { return a.Refuse(text) }

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply {
	return payload.ContextOutput("BeforeAgent", text)
}

// ContextAtStart implements [adapter.StartContextReceiver].
func (Agent) ContextAtStart(text string) hookwire.Reply {
	return payload.ContextOutput("SessionStart", text)
}

// MostFollowUps implements [adapter.MessageReceiver]. This many are known to work.
func (Agent) MostFollowUps() int { return 3 }

// Halt implements [adapter.NextToolStopper].
func (Agent) Halt(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"continue": false, "stopReason": reason})
}

func readPrompt(screen pane.Screen) (draft string, found bool) {
	draft, found = program.TextInBox(screen, "─▄▀", ">")
	if strings.HasPrefix(draft, "Type your message or @path/to/file") {
		draft = ""
	}
	return draft, found && strings.HasPrefix(screen.Title, readyTitle)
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
