// Package intake turns hooks' calls into events for the hub, and its decisions into replies.
package intake

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime/debug"
	"time"

	"skerry/core"
	"skerry/core/hookwire"
	"skerry/core/hub"
	"skerry/core/rules"
)

// Intake serves hooks. Its methods run on the goroutine of the hook that called.
type Intake struct {
	*hub.Hub
	agents  core.Agents
	rules   func() *rules.Set
	machine string
	runners runnerFinder
}

// New makes the intake for one machine's hooks.
func New(h *hub.Hub, agents core.Agents, inForce func() *rules.Set, machine string) *Intake {
	return &Intake{Hub: h, agents: agents, rules: inForce, machine: machine}
}

// Take implements [skerry/core/socket.Hooks]. Whatever goes wrong, the hook gets a neutral answer.
func (in *Intake) Take(call hookwire.Call, hookPID int) func(context.Context) hookwire.Reply {
	defer in.survive(call)
	agent := in.agents.Named(call.Agent)
	events, err := in.decode(agent, call, hookPID)
	if err != nil {
		in.complain(call, err)
		return nil
	}
	if len(events) == 0 {
		return nil
	}
	subject := in.complete(agent, call, hookPID, events)
	events, encode := in.judge(agent, call, subject, events)
	decision, err := in.Report(events...)
	if err != nil || decision == nil {
		return nil
	}
	request := events[len(events)-1].Request
	return func(ctx context.Context) hookwire.Reply {
		defer in.survive(call)
		select {
		case d := <-decision:
			if encode != nil && d.Verdict != core.Neutral {
				return encode(call, d)
			}
		case <-ctx.Done():
			in.Abandon(request)
		}
		return hookwire.Reply{}
	}
}

// judge applies the rules to a call's events, and says how its answer is to be written.
func (in *Intake) judge(agent core.Agent, call hookwire.Call, subject core.Subject, events []core.Event) ([]core.Event, func(hookwire.Call, core.Decision) hookwire.Reply) {
	approver, answers := agent.(core.Approver)
	e := &events[0]
	subject.Cwd, subject.Call = e.Cwd, e.Call
	switch {
	case call.Event == core.ToolEvent:
		return events, encodeForTool
	case !answers || subject.Agent != agent.Identity().Name: // a guest would not understand the answer
		return events, nil
	case e.Kind == core.Asked && e.Text == "" && len(e.Questions) == 0:
		e.Ruling, e.Standing = in.rules().Consider(subject)
		e.Likeness = e.Call.Likeness(in.machine, e.Cwd)
	case e.Kind == core.ToolStarted:
		if rule := in.rules().Refusal(subject); rule != nil {
			refused := *e
			refused.Kind, refused.Request, refused.Ruling = core.Asked, core.NewID(), core.Ruling{Verdict: core.Denied, Rules: []core.Rule{*rule}}
			return []core.Event{refused}, func(_ hookwire.Call, d core.Decision) hookwire.Reply { return approver.Refuse(d.Reason) }
		}
	}
	return events, approver.Encode
}

func (in *Intake) decode(agent core.Agent, call hookwire.Call, hookPID int) ([]core.Event, error) {
	switch {
	case call.Agent == "":
		return nil, core.Say("payload.noAgent")
	case call.Fault == hookwire.TooLarge:
		return nil, core.Say("payload.tooLarge", "Limit", hookwire.MaxPayload>>20)
	case call.Fault != "":
		return nil, core.Say("payload.incomplete")
	case call.Event == core.ToolEvent:
		return in.decodeTool(agent, call, hookPID)
	}
	return agent.Decode(call)
}

// complete adds what only this machine can tell. A call's events all belong to one session, whose agent and project it gives.
func (in *Intake) complete(agent core.Agent, call hookwire.Call, hookPID int, events []core.Event) core.Subject {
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
	if facts.Root, facts.Branch = ProjectAt(facts.Cwd); facts.Root != "" {
		facts.Project = filepath.Base(facts.Root)
	}
	for i := range events {
		events[i].Session, events[i].At = id, now
		if events[i].Kind == core.Asked && events[i].Request == "" {
			events[i].Request = core.NewID()
		}
	}
	if facts.Root == "" && known != nil {
		return core.Subject{Agent: facts.Agent, Root: known.Root}
	}
	return core.Subject{Agent: facts.Agent, Root: facts.Root}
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
