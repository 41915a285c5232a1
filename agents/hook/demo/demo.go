// Package demo plays scripted sessions through the real hook. Nothing that they ask for is ever run.
package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"skerry/core"
	"skerry/platform/paths"
	"skerry/platform/process"
)

type fields = map[string]any

// Play runs the scripts over and over until ctx ends. It makes the scripts' projects under dir.
func Play(ctx context.Context, home paths.Home, dir string) error {
	var playing sync.WaitGroup
	defer playing.Wait()
	for _, s := range scripts {
		a := &actor{ctx: ctx, home: home, script: s, id: core.NewID(), cwd: filepath.Join(dir, s.project)}
		if err := a.makeProject(); err != nil {
			return err
		}
		playing.Go(func() {
			a.hook("SessionStart", fields{"source": "startup"})
			for ctx.Err() == nil {
				a.reset()
				s.play(a)
			}
		})
	}
	return nil
}

// An actor is one scripted session.
type actor struct {
	script
	ctx      context.Context
	home     paths.Home
	id, cwd  string
	requests int
	// effect is run by the next tool call, and returns that call's output.
	effect func() string
}

func (a *actor) hook(event string, more fields) []byte {
	payload := fields{"hook_event_name": event, "permission_mode": a.mode}
	maps.Copy(payload, more)
	return a.run(payload)
}

func (a *actor) run(payload fields, args ...string) []byte {
	payload["session_id"] = a.id
	payload["cwd"] = a.cwd
	input, _ := json.Marshal(payload)
	hook := process.Command(a.ctx, a.home.Hook(), append([]string{"--agent", a.agent}, args...)...)
	hook.Env = []string{paths.HomeVariable + "=" + string(a.home)}
	hook.Stdin = bytes.NewReader(input)
	output, _ := hook.Output()
	return output
}

func (a *actor) pause(seconds float64) {
	select {
	case <-a.ctx.Done():
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	}
}

func (a *actor) prompt(text string) {
	a.hook("UserPromptSubmit", fields{"prompt": text})
	a.pause(1)
}

// use calls a tool that needs no permission.
func (a *actor) use(tool string, input fields, seconds float64) {
	a.call(tool, input, seconds, false)
}

// ask calls a tool that needs permission, and reports whether the user has allowed it.
func (a *actor) ask(tool string, input fields, seconds float64) bool {
	return a.call(tool, input, seconds, true)
}

func (a *actor) call(tool string, input fields, seconds float64, asks bool) bool {
	call := fields{"tool_name": tool, "tool_input": input, "tool_use_id": core.NewID()}
	effect := a.effect
	a.effect = nil
	if a.agent == "claude-code" {
		a.measure()
	}
	a.hook("PreToolUse", call)
	if asks {
		answer := a.hook("PermissionRequest", fields{"tool_name": tool, "tool_input": input})
		if len(answer) == 0 {
			a.pause(6) // as if the user had gone to its terminal, and said no there
		}
		if !bytes.Contains(answer, []byte(`"behavior":"allow"`)) {
			return false
		}
	}
	a.pause(seconds)
	if effect != nil {
		call["tool_response"] = effect()
	}
	a.hook("PostToolUse", call)
	return true
}

// finish ends the turn, answers any follow-up messages, and then rests for some seconds.
func (a *actor) finish(text string, rest float64) {
	for len(a.hook("Stop", fields{"last_assistant_message": text})) > 0 {
		text = "I am only a script, so I cannot act on that."
		a.pause(2)
	}
	a.pause(rest)
}
