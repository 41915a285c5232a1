package intake

import (
	"context"
	"log/slog"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/core/rules"
)

// startTime is how long a hook waits for the rest of Skerry to start.
const startTime = time.Second

// A Gate takes hooks from the moment that Skerry has its socket. Until the rest
// has started, which takes long if the database is being migrated, it applies the deny rules alone.
type Gate struct {
	lifetime context.Context
	agents   adapter.Agents
	rules    func() *rules.Set
	opened   chan struct{}
	intake   *Intake
}

// NewGate makes one that is shut. It calls load for the rules at each hook, until it is opened.
func NewGate(lifetime context.Context, agents adapter.Agents, load func() *rules.Set) *Gate {
	return &Gate{lifetime: lifetime, agents: agents, rules: load, opened: make(chan struct{})}
}

// Open passes all hooks to intake from now on.
func (d *Gate) Open(intake *Intake) {
	d.intake = intake
	close(d.opened)
}

// Await reports whether the door has opened before ctx has ended.
func (d *Gate) Await(ctx context.Context) bool {
	select {
	case <-d.opened:
		return true
	case <-ctx.Done():
		return false
	case <-d.lifetime.Done():
		return false
	}
}

func (d *Gate) isOpen() bool {
	select {
	case <-d.opened:
		return true
	default:
		return false
	}
}

// Responsive implements [skerry/core/remote/socket.Hooks].
func (d *Gate) Responsive() bool { return !d.isOpen() || d.intake.Hub.Responsive() }

// Answered implements [skerry/core/remote/socket.Hooks].
func (d *Gate) Answered() {
	if d.isOpen() {
		d.intake.Answered()
	}
}

// Take implements [skerry/core/remote/socket.Hooks].
func (d *Gate) Take(call hookwire.Call, hookPID int) func(context.Context) hookwire.Reply {
	if d.isOpen() {
		return d.intake.Take(call, hookPID)
	}
	agent := d.agents.Named(call.Agent)
	if r := d.refusal(agent, call); r != nil {
		go func() {
			if d.Await(d.lifetime) {
				d.intake.logRefusal(r, agent, call, 0) // the hook has long gone
			}
		}()
		return r.answer
	}
	return func(ctx context.Context) hookwire.Reply {
		patience := ctx
		if call.Event != core.ToolEvent { // a question to the user has nowhere else to go
			var cancel context.CancelFunc
			patience, cancel = context.WithTimeout(ctx, startTime)
			defer cancel()
		}
		if !d.Await(patience) {
			return hookwire.Reply{}
		}
		if await := d.intake.Take(call, hookPID); await != nil {
			return await(ctx)
		}
		return hookwire.Reply{}
	}
}

func (d *Gate) refusal(agent adapter.Agent, call hookwire.Call) *refusal {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("an adapter panicked", "agent", call.Agent, "cause", cause)
		}
	}()
	events, err := agent.Decode(call)
	if err != nil || len(events) == 0 {
		return nil
	}
	return refusalOf(d.rules(), agent, call, events, nil)
}
