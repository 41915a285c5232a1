package outbox

import (
	"context"

	"skerry/core"
)

// resumeFor resumes the session of a message that asks for that, if it has ended. It reports whether it did.
func (o *Outbox) resumeFor(ctx context.Context, action core.SendMessage) (resumed bool, err error) {
	if !action.Resume {
		return false, nil
	}
	session, err := core.Ask(ctx, o.Hub, core.FindSession{Session: action.Session})
	if err != nil || session.Live() {
		return false, err
	}
	if !o.listens(session) {
		return false, core.NewMessage("talk.deaf", "Agent", session.Label)
	}
	return true, o.Resume(ctx, session.ID)
}
