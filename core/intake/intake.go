// Package intake turns hooks' calls into events for the hub, and its decisions into replies.
package intake

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/core/checkpoint"
	"skerry/core/git"
	"skerry/core/outbox"
	"skerry/core/rules"
	"skerry/core/setup"
	"skerry/core/store"
	"skerry/platform/process"
)

// Hub is what the intake needs of the hub.
type Hub interface {
	Latest() *core.Snapshot
	Session(id string) *core.Session
	Rows() []*core.Session
	Settings() *core.Settings
	Unsaved(session string) *core.SessionRecord
	WatchStates(ctx context.Context) (<-chan core.Snapshot, error)
	Responsive() bool
	Report(events ...core.Event) (<-chan core.Decision, error)
	Abandon(request string, decision <-chan core.Decision)
	MarkUndelivered(request string)
	SetProblem(problem core.Problem)
}

// Deps is what the intake works with.
type Deps struct {
	// Lifetime ends the connections to agents' servers.
	Lifetime    context.Context
	Hub         Hub
	Store       *store.Store
	Agents      adapter.Agents
	Setup       setup.Setup
	Outbox      *outbox.Outbox
	Checkpoints *checkpoint.Manager
	// Rules returns the rules in force.
	Rules func() *rules.Set
	// Claim adds to a session's facts if it runs in one of Skerry's terminals.
	Claim func(facts *core.Facts, hookPID int)
	// Share returns the context that a session is to get at this event, if any, and the event that tells of it.
	Share func(adapter.Agent, core.Event) (string, core.Event)
}

// Intake serves one machine's hooks. Its methods run on the goroutine of the hook that called.
type Intake struct {
	Deps

	started   memory[core.Event]    // calls whose dialog may open
	decisions memory[core.Decision] // that have yet to be collected
	runners   runnerFinder
	heard     hearing
	hooked    sync.Map // the sessions that Skerry drives, and whose hooks run too
	attaching sync.Mutex
	attached  sync.Map
}

type (
	awaiter = func(context.Context) hookwire.Reply
	encoder = func(hookwire.Call, core.Decision) hookwire.Reply
)

// New returns the intake of one machine.
func New(deps Deps) *Intake { return &Intake{Deps: deps} }

// Handlers returns none, because hooks reach the intake through [Intake.Take].
func (*Intake) Handlers() []core.Handler { return nil }

// Take implements [skerry/core/remote/socket.Hooks]. Whatever goes wrong, the hook gets a neutral answer.
func (in *Intake) Take(call hookwire.Call, hookPID int) func(context.Context) hookwire.Reply {
	defer in.survive(call)
	agent := in.Agents.Named(call.Agent)
	if call.Event == adapter.SettingsEvent {
		return in.tellSettings(agent)
	}
	events, err := in.decode(agent, call, hookPID)
	if err != nil {
		in.complain(call, err)
		return nil
	}
	if len(events) == 0 {
		return nil
	}
	known := in.Hub.Session(in.Store.SessionID(agent.Identity().Name, events[0].Facts.Native))
	if r := refusalOf(in.Rules(), agent, call, events, known); r != nil {
		return in.refuse(r, agent, call, hookPID)
	}
	if guest := events[0].Facts.Agent; guest == "" {
		in.hear(agent, events[0].Kind)
	} else if in.Setup.Heard(guest) {
		return nil // it has hooks of its own, and has told of this through them
	}
	subject := in.complete(agent, call, hookPID, events)
	if events[0].Kind == core.Listening {
		return in.listen(agent, call, events[0], hookPID)
	}
	if e := events[0]; e.Kind == core.Received ||
		e.Kind == core.Prompted && e.Text != "" && !is[adapter.TranscriptReader](agent) {
		in.Outbox.Received(e.Session, e.Text, e.At)
		if e.Kind == core.Received {
			return nil
		}
	}
	in.supersede(agent, events[0])
	in.screen(agent, call, events)
	switch known := in.Hub.Session(events[0].Session); {
	case known == nil || !known.Live() || events[0].Kind == core.Measured || call.Event == core.ToolEvent:
	case known.Hosting.Structured:
		return in.alongside(known, events[0])
	case attaches(agent, known, events[len(events)-1]):
		return in.attachOrServe(agent, call, subject, events)
	}
	return in.serve(agent, call, subject, events)
}

func (in *Intake) serve(agent adapter.Agent, call hookwire.Call, subject core.Subject, events []core.Event) awaiter {
	var reply hookwire.Reply
	var encode encoder
	if subject.Agent == agent.Identity().Name { // a guest would not understand an answer
		events, reply = in.deliver(agent, events)
		encode = in.judge(agent, call, subject, &events[len(events)-1])
		if collector, ok := agent.(adapter.DecisionCollector); ok && events[0].Kind == core.ToolStarted {
			for _, d := range in.decisions.take(collected(events[0])) {
				reply = collector.Collect(d)
			}
		}
	}
	checkpoint, decision, err := in.report(events)
	switch {
	case err == nil && decision != nil:
		return in.decided(call, events[len(events)-1], decision, encode)
	case reply.Output == nil && checkpoint.Over():
		return nil
	}
	return func(context.Context) hookwire.Reply {
		checkpoint.Finish()
		return reply
	}
}

// deliver gives the reply that carries messages and context to a session, and its events as they then are.
func (in *Intake) deliver(agent adapter.Agent, events []core.Event) ([]core.Event, hookwire.Reply) {
	if events[0].Kind == core.Asked {
		return events, hookwire.Reply{} // a verdict carries none, and the outbox may be waiting for the database
	}
	shared, briefed := in.Share(agent, events[0])
	events, reply := in.Outbox.AtHook(agent, events, shared)
	if shared != "" {
		events = append(events, briefed)
	}
	return events, reply
}

// report tells the checkpoints first, so that whoever sees the session done finds its last one under way.
func (in *Intake) report(events []core.Event) (checkpoint *checkpoint.Wait, decision <-chan core.Decision, err error) {
	checkpoint = in.Checkpoints.Observe(in.Hub.Session(events[0].Session), events)
	decision, err = in.Hub.Report(events...)
	return checkpoint, decision, err
}

func is[T any](agent adapter.Agent) bool {
	_, ok := agent.(T)
	return ok
}

func collected(e core.Event) string { return core.Digest(e.Session, e.Call.ID, e.Call.Fingerprint) }

func (in *Intake) decided(call hookwire.Call, asked core.Event, decision <-chan core.Decision, encode encoder) awaiter {
	return func(ctx context.Context) hookwire.Reply {
		defer in.survive(call)
		if d := in.await(ctx, asked, decision); encode != nil && d.Verdict != core.Neutral {
			if is[adapter.DecisionCollector](in.Agents.Named(call.Agent)) {
				in.decisions.keep(collected(asked), d)
			}
			return encode(call, d)
		}
		return hookwire.Reply{}
	}
}

// await gives a request's decision, once the checkpoints are ready for what it lets run.
func (in *Intake) await(ctx context.Context, asked core.Event, decision <-chan core.Decision) (d core.Decision) {
	select {
	case d = <-decision:
	case <-ctx.Done():
		in.Hub.Abandon(asked.Request, decision)
	}
	asked.Kind = core.Resumed
	asked.At = time.Now()
	if d.Verdict == core.Denied {
		asked.Kind = core.ToolClosed
	}
	if d.Verdict != core.Neutral && (asked.Call.Kind == core.CallRun || asked.Call.Kind == core.CallEdit) {
		in.Checkpoints.Observe(in.Hub.Session(asked.Session), []core.Event{asked}).Finish()
	}
	return d
}

// listen keeps only the agent's own program waiting, which is known to do so in the background.
func (in *Intake) listen(agent adapter.Agent, call hookwire.Call, e core.Event, pid int) awaiter {
	runner := e.Facts.Runner
	if known := in.Hub.Session(e.Session); known != nil && runner.PID == 0 {
		runner = known.Runner
	}
	plugin, _ := agent.(adapter.Plugin)
	caller, _ := process.Identify(pid)
	if plugin == nil && !runner.Recognised || runner.Unattended {
		return nil
	}
	return func(ctx context.Context) hookwire.Reply {
		defer in.survive(call)
		reply, events := in.Outbox.Listen(ctx, e.Session, plugin)
		if plugin != nil && runner.Shared && ctx.Err() != nil && in.Lifetime.Err() == nil &&
			process.EndsWithin(caller, time.Second) {
			events = []core.Event{{Kind: core.SessionEnded, Session: e.Session, At: time.Now()}} // nothing else tells of that
		}
		if len(events) > 0 {
			checkpoint, _, _ := in.report(events)
			checkpoint.Finish()
		}
		return reply
	}
}

// judge applies the rules to a call's last event, and says how its answer is to be written.
func (in *Intake) judge(agent adapter.Agent, call hookwire.Call, subject core.Subject, last *core.Event) encoder {
	approver, answers := agent.(adapter.Approver)
	switch {
	case call.Event == core.ToolEvent:
		return encodeForTool
	case !answers:
		return nil
	}
	if asksApproval(*last) {
		in.consider(subject, last)
	}
	return approver.Encode
}

func (in *Intake) decode(agent adapter.Agent, call hookwire.Call, hookPID int) ([]core.Event, error) {
	switch {
	case call.Agent == "":
		return nil, core.NewMessage("payload.noAgent")
	case call.Fault == hookwire.TooLarge:
		return nil, core.NewMessage("payload.tooLarge", "Limit", hookwire.MaxPayload>>20)
	case call.Fault != "":
		return nil, core.NewMessage("payload.incomplete")
	case call.Event == core.ToolEvent:
		return in.decodeTool(agent, call, hookPID)
	}
	return agent.Decode(call)
}

// complete adds what only this machine can tell. A call's events all belong to one session, whose agent and project it gives.
func (in *Intake) complete(agent adapter.Agent, call hookwire.Call, hookPID int, events []core.Event) core.Subject {
	now := time.Now()
	facts := &events[0].Facts
	if facts.Agent == "" {
		facts.Account = adapter.AccountOf(agent, call.Env, facts.Transcript)
		in.Setup.Host.MarkLimits(agent, facts.Account, events[0].Limits)
		identity := agent.Identity()
		facts.Agent = identity.Name
		facts.Label = cmp.Or(facts.Label, identity.Label)
		facts.Chip = cmp.Or(facts.Chip, identity.Chip)
	}
	id := in.Store.SessionID(facts.Agent, facts.Native)
	known := in.Hub.Session(id)
	kind := events[0].Kind
	if kind == core.Measured || kind == core.Received {
		events[0].Session, events[0].At = id, now
		return core.Subject{}
	}
	fresh := known == nil || !known.Live() || !known.Reports && known.Hosting.Terminal != "" || kind == core.SessionStarted
	if fresh || known.Runner.PID == 0 {
		facts.Runner = in.runners.find(id, agent, call, hookPID)
		in.Claim(facts, hookPID)
		id = in.Store.SessionID(facts.Agent, facts.Native)
		known = in.Hub.Session(id)
	}
	if known == nil {
		fresh = true
		events[0].Earlier = in.earlier(id)
	}
	if fresh {
		facts.Cwd = cmp.Or(facts.Cwd, events[0].Cwd)
	} else {
		facts.Cwd = folderOf(known, events[0])
	}
	git.Locate(facts)
	whole := *facts
	if known != nil {
		whole = known.With(*facts)
	}
	for i := range events {
		events[i].Session, events[i].At = id, now
		events[i].Housekeeping = in.Checkpoints.IsHousekeeping(whole, events[i])
		if events[i].Kind == core.Asked && events[i].Request == "" {
			events[i].Request = core.NewID()
		}
	}
	return core.Subject{Agent: facts.Agent, Root: whole.Root}
}

// earlier gives what is known of a session that the hub does not have, without waiting for a save.
func (in *Intake) earlier(session string) *core.SessionRecord {
	if record := in.Hub.Unsaved(session); record != nil {
		return record
	}
	return in.Store.SavedRecord(session)
}

func (in *Intake) survive(call hookwire.Call) {
	if cause := recover(); cause != nil {
		slog.Error("an adapter panicked", "agent", call.Agent, "stack", string(debug.Stack()))
		in.complain(call, fmt.Errorf("panic: %v", cause))
	}
}

// complain keeps the latest complaint of each sort, for doctor.
func (in *Intake) complain(call hookwire.Call, cause error) {
	in.Hub.SetProblem(core.Problem{
		Topic: core.MessageOf(cause).Key,
		Past:  true,
		Message: core.NewMessage(
			"problem.payload",
			"Agent",
			core.Headline(call.Agent),
			"Time",
			time.Now().Format(time.DateTime),
			"Cause",
			cause,
		),
	})
}
