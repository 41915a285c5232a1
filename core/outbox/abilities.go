package outbox

import (
	"context"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
)

func (o *Outbox) abilities(ctx context.Context, q core.Abilities) (core.DisabledReasons, error) {
	session, err := core.Ask(ctx, o.Hub, core.FindSession{Session: q.Session})
	if err != nil {
		return core.DisabledReasons{}, err
	}
	not := core.DisabledReasons{Send: o.whyCannotSend(session), Command: o.whyCannotRunCommand(session)}
	if _, resumes := o.Agents.Named(session.Agent).(adapter.Launcher); !resumes || session.Native == "" {
		not.Resume = core.NewMessage("launch.cannotResume", "Agent", session.Label)
	}
	not.Worktree = session.Hosting.Worktree.Path != "" && files.Exists(session.Hosting.Worktree.Path)
	not.Stop, not.Halts = o.whyCannotStop(session)
	if not.Send == nil && !session.Busy() && !o.hasWaiter(session.ID) {
		not.Wake = o.whyCannotWake(ctx, session)
	}
	return not, nil
}

func (o *Outbox) hasWaiter(session string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.states[session] != nil && o.states[session].waiter != nil
}
