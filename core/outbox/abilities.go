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
	not := core.DisabledReasons{Send: o.deaf(session), Command: o.takesNoCommand(session)}
	if _, resumes := o.Agents.Named(session.Agent).(adapter.Launcher); !resumes || session.Native == "" {
		not.Resume = core.NewMessage("launch.cannotResume", "Agent", session.Label)
	}
	not.Worktree = session.Hosting.Worktree.Path != "" && files.Exists(session.Hosting.Worktree.Path)
	not.Stop, not.Halts = o.unstoppable(session)
	if not.Send == nil && !session.Busy() && !o.listening(session.ID) {
		not.Wake = o.asleep(ctx, session)
	}
	return not, nil
}

func (o *Outbox) listening(session string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lines[session] != nil && o.lines[session].waiter != nil
}
