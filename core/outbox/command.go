package outbox

import (
	"context"
	"slices"

	"skerry/core"
	"skerry/core/adapter"
)

// whyCannotRunCommand says why one of its agent's own commands cannot be typed into a session now, or gives nil.
func (o *Outbox) whyCannotRunCommand(session core.Session) *core.Message {
	_, commands := o.Agents.Named(session.Agent).(adapter.CommandRunner)
	switch {
	case !session.Live():
		return core.NewMessage("talk.ended")
	case !commands || session.Hosting.Structured || o.sharesTerminal(session):
		return core.NewMessage("command.unknown", "Agent", session.Label)
	case !session.Runner.InPane():
		return core.NewMessage("talk.noPane")
	case session.Busy():
		return core.NewMessage("command.busy")
	}
	return nil
}

// sharesTerminal reports whether a session's program has other conversations, of which its terminal could show any.
func (o *Outbox) sharesTerminal(session core.Session) bool {
	return session.Runner.InPane() && slices.ContainsFunc(o.Hub.Latest().Sessions, func(other core.Session) bool {
		return other.ID != session.ID && other.Live() && other.Runner.ID == session.Runner.ID
	})
}

// runCommand types a command now or not at all, since later it could meet another conversation.
func (o *Outbox) runCommand(ctx context.Context, a core.RunCommand) error {
	if !core.IsCommand(a.Command) {
		return core.NewMessage("command.form")
	}
	session, err := core.Ask(ctx, o.Hub, core.FindSession{Session: a.Session})
	if err != nil {
		return err
	}
	if why := o.whyCannotRunCommand(session); why != nil {
		return why
	}
	o.mu.Lock()
	state := o.stateOf(session.ID)
	taken := state.waking
	state.waking = true
	o.mu.Unlock()
	if taken {
		return core.NewMessage("command.busy")
	}
	defer func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		state.waking = false
	}()
	return o.Agents.Named(session.Agent).(adapter.CommandRunner).RunCommand(ctx, session, a.Command)
}
