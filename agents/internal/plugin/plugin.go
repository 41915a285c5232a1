// Package plugin is what the adapters share whose agents run a script of Skerry's inside themselves.
//
// A script reports in the usual envelope, with its agent's own tools, straight to the socket. It is answered with one JSON object.
package plugin

import (
	_ "embed" // for the script
	"encoding/json"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
	"skerry/platform/paths"
)

//go:embed link.js
var link string

var linkImport = lazy.Regexp(`(?m)^import .* from "../plugin/link.js"\n`)

// File gives the patch that installs a script, made whole. Some agents refuse one that exports more than its plugin.
func File(path, script string, host adapter.Host) adapter.Patch {
	socket, _ := json.Marshal(paths.Home(filepath.Dir(filepath.Dir(host.Hook))).Socket())
	shared := strings.Replace(strings.ReplaceAll(link, "\nexport ", "\n"), `"SOCKET"`, string(socket), 1)
	return settingsfile.OwnFile(path, []byte("// "+settingsfile.GeneratedNotice+"\n"+shared+linkImport.ReplaceAllString(script, "")))
}

// Channel gives an adapter its answers.
type Channel struct{}

// Encode implements [adapter.Approver].
func (Channel) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Denied {
		d.Reason = tools.RefusalReason(nil, d)
	}
	return payload.Reply(payload.Fields{"verdict": d.Verdict, "reason": d.Reason, "answers": d.Answers})
}

// Refuse implements [adapter.Approver].
func (c Channel) Refuse(reason string) hookwire.Reply {
	return c.Encode(hookwire.Call{}, core.Decision{Verdict: core.Denied, Reason: reason})
}

// Order implements [adapter.Plugin].
func (Channel) Order(message string) hookwire.Reply {
	return payload.Reply(payload.Fields{"message": message, "stop": message == ""})
}

// Brief implements [adapter.MessageReceiver].
func (Channel) Brief(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"context": text})
}

// FollowUp implements [adapter.MessageReceiver].
func (c Channel) FollowUp(text string) hookwire.Reply { return c.Order(text) }

// MostFollowUps implements [adapter.MessageReceiver]. A message wakes it after its turn instead, which has no cap.
func (Channel) MostFollowUps() int { return 0 }

// Examine implements [adapter.Connector].
func (Channel) Examine(adapter.Installation, []byte) adapter.Findings { return adapter.Findings{} }

// Events decodes what all scripts report alike.
func Events(hook payload.Hook, table tools.Table) []core.Event {
	e := hook.CommonEvent()
	switch hook.Name {
	case "Stop":
		e.Tentative = false // a script tells of it once it is so
	case "NotCompacted":
		e.Kind = core.NotCompacted
	case "Listen":
		e.Kind = core.Listening
	case "Received":
		e = hook.Event(core.Received, hook.Text("prompt"))
	case "PreToolUse":
		e = table.Event(hook, core.ToolStarted)
	case "PostToolUse":
		events := table.EndEvents(hook, payload.Output(hook.Fields["tool_response"]), hook.Flag("failed"))
		events[0].Call = tools.WithDiff(events[0].Call, hook.Text("diff"))
		return events
	case "Waiting":
		e.Kind = core.AskedInTerminal
	case "Resumed":
		e.Kind = core.Resumed
	case "Reply":
		e = hook.Event(core.Replied, hook.Text("text"))
	case "Interrupt":
		e.Kind = core.Interrupted
	case "StopFailure":
		e = hook.Event(core.TurnFailed, hook.Text("error"))
	case "Usage":
		e.Kind, e.Usage = core.Measured, core.Usage{
			Context: hook.Int(
				"context",
			),
			Window: hook.Int("window"),
			Input:  hook.Int("input"),
			Output: hook.Int("output"),
			Cost:   hook.Number("cost"),
		}
	}
	return []core.Event{e}
}
