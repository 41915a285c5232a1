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
	facts core.Facts // that go with its first event
	id    atomic.Value
}

// Sink gives the way into the hub for a conversation that no hook tells of.
func (in *Intake) Sink(agent adapter.Agent, facts core.Facts) adapter.Sink {
	return &sink{Intake: in, agent: agent, facts: facts}
}

func (s *sink) stamp(events []core.Event) *core.Session {
	e := &events[0]
	if s.id.Load() == nil {
		identity := s.agent.Identity()
		news := e.Facts
		e.Facts, e.Session = s.facts.With(news), cmp.Or(e.Session, s.Store.SessionID(identity.Name, news.Native))
		e.Facts.Title = s.facts.Title
		e.Facts.Agent, e.Facts.Label, e.Facts.Chip, e.Earlier = identity.Name, identity.Label, identity.Chip, s.earlier(
			e.Session,
		)
		s.id.Store(e.Session)
	}
	id := s.id.Load().(string)
	known := s.Hub.Session(id)
	if known != nil && (e.Kind == core.Prompted || e.Kind == core.TurnDone) {
		e.Facts.Cwd = known.Cwd // its branch may have changed
	}
	git.Locate(&e.Facts)
	for i, now := 0, time.Now(); i < len(events); i++ {
		events[i].Session, events[i].At = id, now
		if known != nil {
			events[i].Cwd = cmp.Or(events[i].Cwd, known.Cwd)
			events[i].Housekeeping = s.Checkpoints.IsHousekeeping(known.Facts, events[i])
		}
	}
	return known
}

// Tell implements [adapter.Sink]. A server tells of a tool after it has started, so checkpoints hear only of ends, and only where no hook tells them.
func (s *sink) Tell(events ...core.Event) {
	known := s.stamp(events)
	var checkpoint *checkpoint.Wait
	for _, e := range events {
		_, hooked := s.hooked.Load(e.Session)
		if e.Kind == core.Launching {
			e.Kind = core.SessionStarted
		}
		if e.Call.Tool == "" || e.Kind != core.ToolStarted && !hooked {
			if next := s.Checkpoints.Observe(known, []core.Event{e}); e.Kind == core.Prompted {
				checkpoint = next
			}
		}
	}
	_, _ = s.Hub.Report(events...) // fails only when Skerry is stopping
	checkpoint.Finish()
}

// Ask implements [adapter.Sink].
func (s *sink) Ask(e core.Event) func(context.Context) core.Decision {
	events := []core.Event{e}
	known := s.stamp(events)
	e = events[0]
	if known == nil {
		return func(context.Context) core.Decision { return core.Decision{} }
	}
	e.Request = core.NewID()
	if asksApproval(e) {
		s.consider(core.Subject{Agent: known.Agent, Root: known.Root}, &e)
	}
	decision, err := s.Hub.Report(e)
	return func(ctx context.Context) (d core.Decision) {
		if err == nil {
			d = s.await(ctx, e, decision)
		}
		return d
	}
}
