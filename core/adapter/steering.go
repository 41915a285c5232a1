package adapter

import (
	"context"

	"skerry/core"
	"skerry/platform/files"
)

// A Switcher is an [Agent] whose model and permission mode can be changed with keys, while its session is at rest.
// A change holds only for that session.
type Switcher interface {
	// SwitchMenu lists what the session can be switched to.
	SwitchMenu(session core.Session) core.SwitchMenu
	// SwitchModel changes the model.
	SwitchModel(ctx context.Context, session core.Session, model string) error
	// SwitchMode changes the mode. Even after an error it returns the mode that the agent is left in, if that is known.
	SwitchMode(ctx context.Context, session core.Session, mode string) (current string, err error)
}

// A Forker is a [Launcher] that can start a session on a copy of a conversation. See [LaunchSpec.Fork].
type Forker interface {
	// Forks only marks the type.
	Forks()
}

// WhyNotFork says why a session of the agent cannot be forked, or returns nil.
func WhyNotFork(agent Agent, session core.Session) *core.Message {
	hasConversation := session.NativeID != "" && (session.Task != "" || files.Exists(session.Transcript))
	switch {
	case !is[Forker](agent) || session.IsReview():
		return core.NewMessage("fork.cannot", "Agent", session.Label)
	case !hasConversation:
		return core.NewMessage("fork.empty")
	}
	return nil
}
