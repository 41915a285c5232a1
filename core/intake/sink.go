package intake

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/checkpoint"
	"skerry/core/git"
)

// A sink takes in what an agent's server says of one session.
type sink struct {
	*Intake
	agent adapter.Agent
	facts core.Facts   // added to the first event
	id    atomic.Value // the session's id, once it is known
}

// Sink returns the way into the hub for a conversation that comes from an agent's server.
func (in *Intake) Sink(agent adapter.Agent, facts core.Facts) adapter.Sink {
	return &sink{Intake: in, agent: agent, facts: facts}
}

// complete adds the session's id, the time and the project to events. It returns the session, or nil if that is new.
func (s *sink) complete(events []core.Event) *core.Session {
	first := &events[0]
	if s.id.Load() == nil {
		s.introduce(first)
	}
	id := s.id.Load().(string)
	known := s.Hub.Session(id)
	if known != nil && (first.Kind == core.Prompted || first.Kind == core.TurnDone) {
		first.Facts.Cwd = known.Cwd // the same folder, but its branch may have changed
	}
	git.Locate(&first.Facts)
	now := time.Now()
	for i := range events {
		e := &events[i]
		e.Session = id
		e.At = now
		if known != nil {
			e.Cwd = cmp.Or(e.Cwd, known.Cwd)
			e.EditsOwnFiles = s.Checkpoints.IsHousekeeping(known.Facts, *e)
		}
	}
	return known
}

// introduce puts the session's facts in the conversation's very first event, and keeps the session's id.
func (s *sink) introduce(e *core.Event) {
	identity := s.agent.Identity()
	if e.Session == "" {
		e.Session = s.Store.SessionID(identity.Name, e.Facts.NativeID)
	}
	e.Facts = s.facts.With(e.Facts)
	e.Facts.Title = s.facts.Title
	e.Facts.Agent = identity.Name
	e.Facts.Label = identity.Label
	e.Facts.Badge = identity.Badge
	e.Earlier = s.earlier(e.Session)
	s.id.Store(e.Session)
}

// Tell implements [adapter.Sink].
func (s *sink) Tell(events ...core.Event) {
	known := s.complete(events)
	var promptCheckpoint *checkpoint.Wait
	for _, e := range events {
		if e.Kind == core.Launching {
			e.Kind = core.SessionStarted
		}
		// A server reports a tool only after it has started. So the checkpoints hear only
		// of tools' ends, and only if no hook reports those.
		_, hooked := s.hooked.Load(e.Session)
		if e.Call.Tool != "" && (e.Kind == core.ToolStarted || hooked) {
			continue
		}
		wait := s.Checkpoints.Observe(known, []core.Event{e})
		if e.Kind == core.Prompted {
			promptCheckpoint = wait
		}
	}
	_, _ = s.Hub.Report(events...) // fails only when Skerry is stopping
	promptCheckpoint.Finish()
}

// Ask implements [adapter.Sink].
func (s *sink) Ask(e core.Event) func(context.Context) core.Decision {
	events := []core.Event{e}
	known := s.complete(events)
	if known == nil {
		return neutralDecision
	}
	asked := events[0]
	asked.Request = core.NewID()
	if asksApproval(asked) {
		s.applyRules(core.Subject{Agent: known.Agent, Root: known.Root}, &asked)
	}
	pending, err := s.Hub.Report(asked)
	if err != nil {
		return neutralDecision
	}
	return func(ctx context.Context) core.Decision { return s.awaitDecision(ctx, asked, pending) }
}

func neutralDecision(context.Context) core.Decision { return core.Decision{} }
