package demo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"time"

	"skerry/core"
	"skerry/platform/paths"
	"skerry/platform/process"
)

type fields = map[string]any

// cardTime is how long a request is given to arrive, before the next session begins.
const cardTime = 200 * time.Millisecond

// An actor is one scripted session.
type actor struct {
	script
	ctx     context.Context
	home    paths.Home
	id, cwd string
	calls   int
	// stopped says that the user has ended the turn, so that the rest of its script is left out.
	stopped bool
	// settle says that the session has got to where the user is to find it.
	settle func()
}

// A call is one use of a tool.
type call struct {
	tool   string
	input  fields
	takes  time.Duration
	effect func() // changes files as the tool would have
	output string
	fails  bool
}

func (a *actor) hook(event string, more fields) []byte {
	payload := fields{
		"hook_event_name": cmp.Or(a.agent.events[event], event),
		"permission_mode": a.mode,
		"model":           a.agent.model,
	}
	maps.Copy(payload, more)
	return a.send(payload)
}

func (a *actor) send(payload fields, args ...string) []byte {
	return a.sendUntil(a.ctx, payload, args...)
}

func (a *actor) sendUntil(ctx context.Context, payload fields, args ...string) []byte {
	payload["session_id"] = a.id
	payload["cwd"] = a.cwd
	input, _ := json.Marshal(payload)
	hook := process.Command(ctx, a.home.Hook(), append([]string{"--agent", a.agent.name}, args...)...)
	hook.Env = []string{paths.HomeVariable + "=" + string(a.home)}
	hook.Stdin = bytes.NewReader(input)
	output, _ := hook.Output()
	return output
}

func (a *actor) pause(length time.Duration) {
	if length == 0 || a.stopped {
		return
	}
	a.settle()
	select {
	case <-a.ctx.Done():
	case <-time.After(length):
	}
}

func (a *actor) prompt(text string) {
	a.stopped = false
	a.hook("UserPromptSubmit", fields{"prompt": text})
}

// use makes calls that need no permission.
func (a *actor) use(calls ...call) {
	for _, c := range calls {
		if started := a.start(c); started != nil {
			a.complete(c, started)
		}
	}
}

// ask makes a call that needs permission, and reports whether the user has allowed it.
func (a *actor) ask(c call) bool {
	started := a.start(c)
	if started == nil {
		return false
	}
	a.measure()
	time.AfterFunc(cardTime, a.settle)
	answer := a.hook("PermissionRequest", fields{"tool_name": c.tool, "tool_input": c.input, "permission": c.tool})
	if len(answer) == 0 {
		a.pause(6 * time.Second) // as if the user had gone to its terminal, and said no there
	}
	if !bytes.Contains(answer, []byte(a.agent.allows)) {
		return false
	}
	a.complete(c, started)
	return true
}

// start reports the start of a call, and returns the fields that name it. It returns nil if the turn was stopped.
func (a *actor) start(c call) fields {
	if a.stopped || a.ctx.Err() != nil {
		return nil
	}
	a.calls++
	started := fields{"tool_name": c.tool, "tool_input": c.input, "tool_use_id": core.NewID()}
	if bytes.Contains(a.hook("PreToolUse", started), []byte(`"continue":false`)) {
		a.stopped = true
		return nil
	}
	return started
}

func (a *actor) complete(c call, started fields) {
	a.pause(c.takes)
	if c.effect != nil {
		c.effect()
	}
	if c.fails {
		started["error"] = c.output
		a.hook("PostToolUseFailure", started)
		return
	}
	started["tool_response"] = c.output
	if a.agent == gemini {
		started["tool_response"] = fields{"llmContent": c.output}
	}
	a.hook("PostToolUse", started)
}

// onlyAScript is the reply to whatever the user writes.
const onlyAScript = "I am only a script, so I cannot act on that."

// finish ends the turn with a reply, and answers any messages that were waiting for that.
func (a *actor) finish(text string) {
	if a.stopped {
		text = "I have stopped."
	}
	a.measure()
	for len(a.hook("Stop", fields{a.agent.reply: text})) > 0 {
		text = onlyAScript
		a.pause(2 * time.Second)
	}
}

// leave ends the turn and the session, which is then found in History.
func (a *actor) leave(text string) {
	a.finish(text)
	a.hook("SessionEnd", nil)
}

// measure reports usage as Claude Code's status line does.
func (a *actor) measure() {
	if a.agent != claude {
		return
	}
	limit := func(used int, left time.Duration) fields {
		return fields{"used_percentage": used, "resets_at": time.Now().Add(left).Truncate(time.Hour).Unix()}
	}
	work := a.calls + len(a.task)%7 // so that sessions differ
	a.send(fields{
		"model": fields{"id": a.agent.model},
		"cost":  fields{"total_cost_usd": 0.09 * float64(work)},
		"context_window": fields{
			"context_window_size": 200_000,
			"current_usage":       fields{"input_tokens": 31_000 + 6_500*(work%20)},
		},
		"rate_limits": fields{"five_hour": limit(38, 3*time.Hour), "seven_day": limit(61, 70*time.Hour)},
	}, "StatusLine")
}
