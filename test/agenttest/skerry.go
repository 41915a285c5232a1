package agenttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skerry/core"
)

// Fields is a JSON object.
type Fields = map[string]any

// Status is what "skerry status --json" promises to scripts, and a little more.
type Status struct {
	Sessions []Session
	Requests []Request
	Problems []string
	Lost     []core.LostSession
	Machines []core.Machine
	Limits   []core.Limit
	Outbox   []core.OutboxItem
}

// A Session is one row of a [Status].
type Session struct {
	ID, Agent, Cwd, Title, State, Status, Mode, Result, Question, Link, Machine string
	Subagents                                                                   int
	Usage                                                                       core.Usage
	Evidence                                                                    core.Evidence
	Ties                                                                        []core.Relation
	Notes                                                                       []core.Note
}

// A Request is one open request of a [Status].
type Request struct {
	ID, Session, Kind, Command, Text, Cwd, Deadline string
	Risks                                           []string
}

// StartSkerry runs skerry with these arguments, and waits until it answers.
func (b *Box) StartSkerry(args ...string) *Process {
	b.T.Helper()
	p := b.Start(b.Command("skerry", args...))
	Eventually(b.T, "Skerry answers", func() bool {
		if p.Ended() {
			b.T.Fatalf("Skerry has exited: %+v", p.Wait())
		}
		return b.Run("skerry", "status").Status == 0
	})
	return p
}

// Watch starts a person's "skerry status --watch".
func (b *Box) Watch() *Process {
	b.T.Helper()
	p := b.Start(b.Command("skerry", "status", "--watch", "--json"))
	Eventually(b.T, "the watch has begun", func() bool { return p.Output() != "" })
	return p
}

// Status asks the running Skerry.
func (b *Box) Status() (status Status) {
	b.T.Helper()
	Must(b.T, json.Unmarshal([]byte(b.Succeed("skerry", "status", "--json")), &status))
	return status
}

// Until waits for a status of which holds is true.
func (b *Box) Until(what string, holds func(Status) bool) (status Status) {
	b.T.Helper()
	defer func() {
		if b.T.Failed() {
			b.T.Logf("the last status was %+v", status)
		}
	}()
	Eventually(b.T, what, func() bool {
		status = b.Status()
		return holds(status)
	})
	return status
}

// UntilRequests waits until exactly n requests are open.
func (b *Box) UntilRequests(n int) []Request {
	b.T.Helper()
	return b.Until(fmt.Sprint(n, " requests are open"), func(s Status) bool { return len(s.Requests) == n }).Requests
}

// UntilStates waits until the sessions, oldest first, are in exactly these states.
func (b *Box) UntilStates(states ...string) []Session {
	b.T.Helper()
	return b.Until(fmt.Sprint("the sessions are ", states), func(s Status) bool {
		return slices.EqualFunc(
			s.Sessions,
			states,
			func(session Session, state string) bool { return session.State == state },
		)
	}).Sessions
}

// Event makes a payload in Claude Code's format.
func Event(session, name string, more ...Fields) string {
	fields := Fields{
		"session_id":      session,
		"cwd":             "/work/" + session,
		"hook_event_name": name,
		"permission_mode": "default",
	}
	for _, extra := range more {
		maps.Copy(fields, extra)
	}
	data, _ := json.Marshal(fields)
	return string(data)
}

// Bash gives the fields of a call to run a command.
func Bash(command string) Fields {
	return Fields{"tool_name": "Bash", "tool_input": Fields{"command": command}}
}

// Hook starts the hook, with a payload on its input.
func (b *Box) Hook(agent, payload string) *Process {
	b.T.Helper()
	command := b.Command("skerry-hook", "--agent", agent)
	command.Stdin = strings.NewReader(payload)
	return b.Start(command)
}

// Tell sends an event that needs no answer.
func (b *Box) Tell(agent, payload string) {
	b.T.Helper()
	b.Hook(agent, payload).WasNeutral()
}

// WasNeutral waits for a hook, which must say nothing and succeed.
func (p *Process) WasNeutral() {
	p.t.Helper()
	if result := p.Wait(); result != (Result{}) {
		p.t.Fatalf("the hook was not neutral: %+v", result)
	}
}

// WasTold waits for a hook, which must succeed with this verdict, and gives the message that came with it.
func (p *Process) WasTold(verdict string) string {
	p.t.Helper()
	result := p.Wait()
	var output struct {
		HookSpecificOutput struct {
			Decision struct{ Behavior, Message string }
		}
	}
	err := json.Unmarshal([]byte(result.Out), &output)
	if decision := output.HookSpecificOutput.Decision; err != nil || decision.Behavior != verdict || result.Status != 0 {
		p.t.Fatalf("the hook did not say %q: %+v", verdict, result)
	}
	return output.HookSpecificOutput.Decision.Message
}
