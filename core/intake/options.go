package intake

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

const (
	maxRecalled = 256
	dialogTime  = 3 * time.Second
	lookEvery   = 150 * time.Millisecond
)

// A memory keeps the latest few of something.
type memory[T any] struct {
	mu     sync.Mutex
	keys   []string
	values []T
}

func (m *memory[T]) keep(key string, value T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	from := max(len(m.keys)-maxRecalled+1, 0)
	m.keys = append(m.keys[from:], key)
	m.values = append(m.values[from:], value)
}

// take removes all that are kept under a key, and gives them.
func (m *memory[T]) take(key string) (found []T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for at := slices.Index(m.keys, key); at >= 0; at = slices.Index(m.keys, key) {
		found = append(found, m.values[at])
		m.keys = slices.Delete(m.keys, at, at+1)
		m.values = slices.Delete(m.values, at, at+1)
	}
	return found
}

func (in *Intake) approves(agent adapter.Agent) bool {
	return in.Hub.Settings().Approvals[agent.Identity().Name]
}

func (in *Intake) tellSettings(agent adapter.Agent) awaiter {
	output, _ := json.Marshal(map[string]bool{"approvals": in.approves(agent)})
	return func(context.Context) hookwire.Reply { return hookwire.Reply{Output: output} }
}

// screen takes the request out of a call's events, unless the agent or the user wants it asked.
func (in *Intake) screen(agent adapter.Agent, call hookwire.Call, events []core.Event) {
	e := &events[len(events)-1]
	runner := events[0].Facts.Runner
	if known := in.Hub.Session(e.Session); known != nil && runner.PID == 0 {
		runner = known.Runner
	}
	if typist, ok := agent.(adapter.KeyApprover); ok {
		in.offerKeys(typist, events, in.approves(agent) && runner.TmuxPane != "")
	}
	if e.Kind != core.Asked || call.Event == core.ToolEvent {
		return
	}
	unwanted := runner.Unattended || e.Optional && !in.approves(agent)
	if vetter, ok := agent.(adapter.PermissionChecker); ok && e.Optional && !unwanted {
		lineage, err := process.Lineage(runner.PID)
		unwanted = err != nil || vetter.MayDecide(lineage[0].Args, call.Env, e.Call)
	}
	if unwanted {
		e.Kind = core.Heard
	}
}

// offerKeys raises a request for a dialog that is about to open. Only the start of its call has told the whole of that.
func (in *Intake) offerKeys(typist adapter.KeyApprover, events []core.Event, wanted bool) {
	e := events[0]
	switch key := e.Session + e.Call.Fingerprint; {
	case !wanted:
	case e.Kind == core.ToolStarted:
		in.started.keep(key, e)
	case e.Kind == core.ToolFinished || e.Kind == core.ToolFailed:
		in.started.take(key)
	case e.Kind == core.AskedInTerminal:
		started := in.started.take(key)
		if len(started) == 0 || slices.ContainsFunc(started, func(other core.Event) bool {
			return other.Call.Input != started[0].Call.Input || other.Cwd != started[0].Cwd
		}) {
			return
		}
		asked := started[0]
		if len(e.Call.Changes) > 0 {
			asked.Call.Changes = e.Call.Changes
		}
		go in.askByKeys(typist, asked)
	}
}

func (in *Intake) askByKeys(typist adapter.KeyApprover, e core.Event) {
	ctx := in.Lifetime
	var session *core.Session
	for deadline, shown := time.Now().Add(dialogTime), false; !shown; shown = typist.Shows(ctx, *session, e.Call) {
		time.Sleep(lookEvery)
		session = in.Hub.Session(e.Session)
		if session == nil || time.Now().After(deadline) || ctx.Err() != nil {
			return
		}
	}
	e.Kind = core.Asked
	e.Wait = core.WaitBeside
	e.Request = core.NewID()
	e.At = time.Now()
	e.Facts = core.Facts{}
	in.consider(core.Subject{Agent: session.Agent, Root: session.Root}, &e)
	decision, err := in.Hub.Report(e)
	if err != nil {
		return
	}
	if d := in.await(ctx, e, decision); d.Verdict != core.Neutral {
		if err := typist.Type(ctx, *session, e.Call, d); err != nil {
			in.Hub.MarkUndelivered(e.Request)
			_, _ = in.Hub.Report(
				core.Event{Kind: core.Warned, Session: e.Session, At: time.Now(), Warning: core.NewMessage("approvals.notTyped")},
			)
		}
	}
}

// consider has the rules judge a request for approval.
func (in *Intake) consider(subject core.Subject, e *core.Event) {
	subject.Cwd = e.Cwd
	subject.Call = e.Call
	e.Ruling, e.Suggested = in.Rules().Consider(subject)
	e.DuplicateKey = e.Call.DuplicateKey(in.Store.Machine(), e.Cwd)
}

// supersede ends the conversation that a prompt has taken the place of, or keys meant for that one would reach this.
func (in *Intake) supersede(agent adapter.Agent, e core.Event) {
	if e.Kind != core.Prompted || !e.Facts.Runner.Recognised || !is[adapter.SingleConversation](agent) {
		return
	}
	for _, other := range in.Hub.Rows() {
		if other.ID != e.Session && other.Live() && other.Runner.ID == e.Facts.Runner.ID {
			_, _ = in.Hub.Report(
				core.Event{Kind: core.SessionEnded, Session: other.ID, At: e.At},
			) // fails only when Skerry is stopping
		}
	}
}
