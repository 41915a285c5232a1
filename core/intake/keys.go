package intake

import (
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

// This file raises requests for an [adapter.KeyApprover], whose dialog Skerry answers by pressing keys.

const (
	// dialogTime is how long a dialog may take to appear in its pane.
	dialogTime = 3 * time.Second
	// lookEvery is how often the pane is read meanwhile.
	lookEvery = 150 * time.Millisecond
)

// followDialog raises a request when a dialog is about to open. Only the start of a tool
// reports the whole call, so followDialog keeps each start until its dialog opens or its tool ends.
func (in *Intake) followDialog(approver adapter.KeyApprover, e core.Event) {
	key := e.Session + e.Call.Fingerprint
	switch e.Kind {
	case core.ToolStarted:
		in.started.keep(key, e)
	case core.ToolFinished, core.ToolFailed:
		in.started.take(key)
	case core.AskedInTerminal:
		starts := in.started.take(key)
		if len(starts) == 0 || !allSameCall(starts) {
			return // it is not known which call the dialog is about
		}
		asked := starts[0]
		if len(e.Call.Changes) > 0 {
			asked.Call.Changes = e.Call.Changes
		}
		go in.askByKeys(approver, asked)
	default:
	}
}

// allSameCall reports whether starts that share a fingerprint also have the same input and folder.
func allSameCall(starts []core.Event) bool {
	for _, other := range starts {
		if other.Call.Input != starts[0].Call.Input || other.Cwd != starts[0].Cwd {
			return false
		}
	}
	return true
}

// askByKeys opens a request once its dialog is on the screen, and types the decision into the dialog.
func (in *Intake) askByKeys(approver adapter.KeyApprover, e core.Event) {
	session := in.awaitDialog(approver, e)
	if session == nil {
		return
	}
	e.Kind = core.Asked
	e.Wait = core.WaitDialogShown
	e.Request = core.NewID()
	e.At = time.Now()
	e.Facts = core.Facts{}
	in.applyRules(core.Subject{Agent: session.Agent, Root: session.Root}, &e)
	pending, err := in.Hub.Report(e)
	if err != nil {
		return
	}
	decision := in.awaitDecision(in.Lifetime, e, pending)
	if decision.Verdict == core.Neutral {
		return
	}
	if err := approver.Type(in.Lifetime, *session, e.Call, decision); err != nil {
		in.Hub.MarkUndelivered(e.Request)
		warning := core.NewMessage("approvals.notTyped")
		_, _ = in.Hub.Report(core.Event{Kind: core.Warned, Session: e.Session, At: time.Now(), Warning: warning})
	}
}

// awaitDialog returns the event's session once its pane shows the dialog for the call, or nil if it never does.
func (in *Intake) awaitDialog(approver adapter.KeyApprover, e core.Event) *core.Session {
	deadline := time.Now().Add(dialogTime)
	for {
		time.Sleep(lookEvery)
		session := in.Hub.Session(e.Session)
		if session == nil || time.Now().After(deadline) || in.Lifetime.Err() != nil {
			return nil
		}
		if approver.Shows(in.Lifetime, *session, e.Call) {
			return session
		}
	}
}
