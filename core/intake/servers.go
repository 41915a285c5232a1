package intake

import (
	"context"
	"log/slog"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
)

// alongside serves the hooks of a session that Skerry drives. They make no events, but only they come before a tool.
func (in *Intake) alongside(known *core.Session, e core.Event) awaiter {
	in.hooked.Store(known.ID, true)
	if e.Kind != core.ToolStarted && e.Kind != core.ToolFinished {
		return nil
	}
	checkpoint := in.Checkpoints.Observe(known, []core.Event{e})
	return func(context.Context) hookwire.Reply {
		checkpoint.Finish()
		return hookwire.Reply{}
	}
}

// attaches reports whether an event asks something that a shared server could ask in the terminal and here at once.
func attaches(agent adapter.Agent, known *core.Session, e core.Event) bool {
	_, can := agent.(adapter.RequestAttacher)
	return can && known.Runner.Shared && e.Subagent == "" &&
		(e.Kind == core.Asked && e.Wait == core.WaitHides || e.Kind == core.AskedInTerminal)
}

// attachOrServe leaves the asking to the server if it can, and else to the hook.
func (in *Intake) attachOrServe(
	agent adapter.Agent,
	call hookwire.Call,
	subject core.Subject,
	events []core.Event,
) awaiter {
	return func(ctx context.Context) hookwire.Reply {
		defer in.survive(call)
		if last := &events[len(events)-1]; in.attach(agent, last.Session) {
			last.Kind = core.Heard
		}
		if await := in.serve(agent, call, subject, events); await != nil {
			return await(ctx)
		}
		return hookwire.Reply{}
	}
}

func (in *Intake) attach(agent adapter.Agent, session string) bool {
	in.attaching.Lock()
	defer in.attaching.Unlock()
	if done, ok := in.attached.Load(session); ok {
		select {
		case <-done.(<-chan struct{}):
		default:
			return true
		}
	}
	known := in.Hub.Session(session)
	s := &sink{Intake: in, agent: agent}
	s.id.Store(session)
	if known == nil {
		return false
	}
	done, err := agent.(adapter.RequestAttacher).Attach(in.Lifetime, *known, s)
	if err != nil {
		slog.Info("cannot attach, so the hook asks", "agent", known.Agent, "error", err)
		return false
	}
	in.attached.Store(session, done)
	go func() {
		<-done
		in.attached.CompareAndDelete(session, done)
	}()
	return true
}
