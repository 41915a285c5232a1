// Package intake turns hooks' calls into events for the hub, and its decisions into replies.
package intake

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"skerry/core"
	"skerry/core/hookwire"
	"skerry/core/hub"
)

// Intake serves hooks. Its methods run on the goroutine of the hook that called.
type Intake struct {
	*hub.Hub
	agents  core.Agents
	machine string
	runners runnerFinder
}

// New makes the intake for one machine's hooks.
func New(h *hub.Hub, agents core.Agents, machine string) *Intake {
	return &Intake{Hub: h, agents: agents, machine: machine}
}

// Take implements [skerry/core/socket.Hooks]. Whatever goes wrong, the hook gets a neutral answer.
func (in *Intake) Take(call hookwire.Call, hookPID int) func(context.Context) hookwire.Reply {
	defer in.survive(call)
	agent := in.agents.Named(call.Agent)
	events, err := decode(agent, call)
	if err != nil {
		in.complain(call, err)
		return nil
	}
	if len(events) == 0 {
		return nil
	}
	in.complete(agent, call, hookPID, events)
	decision, err := in.Report(events...)
	if err != nil || decision == nil {
		return nil
	}
	request := events[len(events)-1].Request
	return func(ctx context.Context) hookwire.Reply {
		defer in.survive(call)
		select {
		case d := <-decision:
			if approver, ok := agent.(core.Approver); ok && d.Verdict != core.Neutral {
				return approver.Encode(d)
			}
		case <-ctx.Done():
			in.Abandon(request)
		}
		return hookwire.Reply{}
	}
}

func decode(agent core.Agent, call hookwire.Call) ([]core.Event, error) {
	switch {
	case call.Agent == "":
		return nil, core.Say("payload.noAgent")
	case call.Fault == hookwire.TooLarge:
		return nil, core.Say("payload.tooLarge", "Limit", hookwire.MaxPayload>>20)
	case call.Fault != "":
		return nil, core.Say("payload.incomplete")
	}
	return agent.Decode(call)
}

// complete adds what only this machine can tell. A call's events all belong to one session.
func (in *Intake) complete(agent core.Agent, call hookwire.Call, hookPID int, events []core.Event) {
	now := time.Now()
	facts := &events[0].Facts
	if facts.Agent == "" {
		identity := agent.Identity()
		facts.Agent, facts.Label, facts.Chip = identity.Name, identity.Label, identity.Chip
	}
	id := core.SessionID(in.machine, facts.Agent, facts.Native)
	known := in.Latest().Session(id)
	kind := events[0].Kind
	fresh := known == nil || !known.Live() || kind == core.SessionStarted
	if fresh || known.Runner.PID == 0 {
		facts.Runner = in.runners.find(id, agent, call, hookPID)
	}
	// A session's folder is where its prompts are given, wherever its commands then run.
	switch {
	case fresh || known.Cwd == "" || kind == core.Prompted:
		facts.Cwd = events[0].Cwd
	case kind == core.Asked || kind == core.TurnDone:
		facts.Cwd = known.Cwd // its branch may have changed
	}
	facts.Project, facts.Branch = projectAt(facts.Cwd)
	for i := range events {
		events[i].Session, events[i].At = id, now
		if events[i].Kind == core.Asked {
			events[i].Request = core.NewID()
		}
	}
}

func (in *Intake) survive(call hookwire.Call) {
	if cause := recover(); cause != nil {
		slog.Error("an adapter panicked", "agent", call.Agent, "stack", string(debug.Stack()))
		in.complain(call, fmt.Errorf("panic: %v", cause))
	}
}

// complain keeps the latest complaint of each sort, for doctor.
func (in *Intake) complain(call hookwire.Call, cause error) {
	in.SetProblem(core.Problem{
		Topic: core.MessageOf(cause).Key, Past: true,
		Message: core.Say("problem.payload", "Agent", core.Headline(call.Agent), "Time", time.Now().Format(time.DateTime), "Cause", cause),
	})
}
