package intake

import (
	"cmp"
	"context"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/core/git"
	"skerry/core/rules"
)

// logTime is how long a refusal waits to be logged, so that the agent's next event comes after it.
const logTime = 300 * time.Millisecond

// A refusal is a call that a deny rule stops. Finding one takes only the rules and the
// call itself, so nothing that the database, the hub or a feature is doing can hold it up.
type refusal struct {
	event core.Event
	reply hookwire.Reply
}

// refusalOf gives nil unless a rule stops what the events ask for. Known is their session, if Skerry has it.
func refusalOf(
	set *rules.Set,
	agent adapter.Agent,
	call hookwire.Call,
	events []core.Event,
	known *core.Session,
) *refusal {
	approver, answers := agent.(adapter.Approver)
	guest := events[0].Facts.Agent != "" // it would not understand an answer
	if !answers || guest || call.Event == core.ToolEvent {
		return nil
	}
	e := events[0]
	starts := e.Kind == core.ToolStarted
	if !starts {
		e = events[len(events)-1]
		_, collects := agent.(adapter.DecisionCollector) // only the start of its tool can be stopped
		if !asksApproval(e) || collects {
			return nil
		}
	}

	var rule *core.Rule
	for _, root := range projectsOf(e, known) {
		subject := core.Subject{Agent: agent.Identity().Name, Root: root, Cwd: e.Cwd, Call: e.Call}
		rule = cmp.Or(rule, set.Refusal(subject))
	}
	if rule == nil {
		return nil
	}

	e.Kind = core.Asked
	e.Ruling = core.Ruling{Verdict: core.Denied, Rules: []core.Rule{*rule}}
	decision := e.Ruling.Settlement().Decision
	if starts {
		return &refusal{event: e, reply: approver.Refuse(decision.Reason)}
	}
	return &refusal{event: e, reply: approver.Encode(call, decision)}
}

// projectsOf gives those whose rules count: the session's own, and the one that it has gone into.
func projectsOf(e core.Event, known *core.Session) []string {
	folder := cmp.Or(e.Facts.Cwd, e.Cwd)
	if known != nil && known.Cwd == folder {
		return []string{known.Root}
	}
	root, _ := git.ProjectAt(folder)
	if known == nil || known.Root == root {
		return []string{root}
	}
	return []string{known.Root, root}
}

func asksApproval(e core.Event) bool {
	return e.Kind == core.Asked && e.Text == "" && len(e.Questions) == 0
}

func (r *refusal) answer(context.Context) hookwire.Reply { return r.reply }

// refuse answers the hook whether or not the refusal can be logged in time.
func (in *Intake) refuse(r *refusal, agent adapter.Agent, call hookwire.Call, hookPID int) awaiter {
	logged := make(chan struct{})
	go func() {
		defer close(logged)
		in.logRefusal(r, agent, call, hookPID)
	}()
	return func(ctx context.Context) hookwire.Reply {
		select {
		case <-logged:
		case <-time.After(logTime):
		}
		return r.answer(ctx)
	}
}

func (in *Intake) logRefusal(r *refusal, agent adapter.Agent, call hookwire.Call, hookPID int) {
	defer in.survive(call)
	in.hear(agent, r.event.Kind)
	events := []core.Event{r.event}
	in.complete(agent, call, hookPID, events)
	_, _ = in.Hub.Report(events...) // fails only when Skerry is stopping
	// Checkpoints may have seen this call start.
	closed := events[0]
	closed.Kind = core.ToolClosed
	in.Checkpoints.Observe(in.Hub.Session(closed.Session), []core.Event{closed}).Finish()
}
