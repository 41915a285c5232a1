// Package qwen is the adapter for Qwen Code.
package qwen

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/tools"
	"skerry/agents/internal/transcript"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
	"skerry/platform/pane"
	"skerry/platform/process"
)

// Agent is the adapter for Qwen Code.
type Agent struct {
	program.Starter
	program.Keys
	transcript.DeliveryChecker
}

// New returns the adapter.
func New() Agent {
	mode := func(name, approvalMode string) program.Mode {
		return program.Mode{Name: name, Args: []string{"--approval-mode", approvalMode}}
	}
	starter := program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "qwen-code", Label: "Qwen Code", Chip: "Qw"},
			Name:         "qwen",
			PathPattern:  lazy.Regexp(`/qwen-code/.*\.js$`),
			HeadlessArgs: []string{"-p", "--prompt"},
		},
		TaskFlag:   "--prompt-interactive=",
		ModelFlag:  "--model=",
		NewIDFlag:  "--session-id",
		ResumeFlag: "--resume",
		Modes: []program.Mode{
			mode("default", "default"),
			mode("acceptEdits", "auto-edit"),
			mode("plan", "plan"),
			mode("auto", "auto"),
			mode("bypassPermissions", "yolo"),
		},
		Gates: program.Gates{
			{Pattern: `Select Authentication Method|Connect a Provider`, Key: "gate.login"},
			{Pattern: `(?i)allow once`, Key: "gate.question"},
		},
	}
	return Agent{Starter: starter, Keys: program.Keys{ReadPrompt: readPrompt}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "0.24.4",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Plan:      true,
		Tokens:    true,
		Waiting:   true,
		Questions: true,
		Approvals: core.ApprovalsOn,
	}
}

var toolTable = tools.Table{
	"run_shell_command": {
		Kind:     core.CallRun,
		Main:     "command",
		Folder:   "directory",
		Harmless: []string{"is_background", "timeout"},
	},
	"edit": {
		Kind:     core.CallEdit,
		Main:     "file_path",
		Old:      "old_string",
		New:      "new_string",
		Harmless: []string{"replace_all"},
	},
	"write_file":     {Kind: core.CallEdit, Main: "file_path", Content: "content"},
	"read_file":      tools.Reads("file_path"),
	"list_directory": tools.Reads("path"),
	"glob":           tools.Search,
	"grep_search":    tools.Search,
	"web_fetch":      {Kind: core.CallFetch, Main: "url"},
	"agent":          {Kind: core.CallDelegate, Main: "description"},
	"todo_write":     {Kind: core.CallPlan, List: "todos", Content: "content"},
	"exit_plan_mode": {Kind: core.CallPlan},
}

// modes has Skerry's name for each permission mode that Qwen Code names differently.
var modes = map[string]string{"auto_edit": "acceptEdits", "auto-edit": "acceptEdits", "yolo": "bypassPermissions"}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	if mode, renamed := modes[hook.Base.Facts.Mode]; renamed {
		hook.Base.Facts.Mode = mode
	}
	e := hook.CommonEvent()
	switch hook.Name {
	case "UserPromptSubmit":
		if hook.Text("prompt") == "" { // this event also comes after every tool, without a prompt
			e.Kind = core.Heard
		}
	case "PermissionRequest":
		e = permissionRequest(hook)
	case "PreToolUse":
		e = toolTable.Event(hook, core.ToolStarted)
	case "PostToolUse":
		return toolEnded(hook), nil
	case "PostToolUseFailure":
		return toolTable.EndEvents(hook, hook.Text("error"), true), nil
	case "Notification":
		switch hook.Text("notification_type") {
		case "permission_prompt":
			e = hook.Event(core.AskedInTerminal, hook.Text("message"))
		case "idle_prompt": // the only sign of Esc, and of the Stop hooks having let the turn end
			e.Kind = core.AtPrompt
			e.Observed = true
		}
	case "Stop":
		usage := hook.Event(core.Measured, "")
		usage.Usage = core.Usage{Context: hook.Int("input_tokens"), Window: hook.Int("context_limit")}
		return []core.Event{e, usage}, nil
	case "StopFailure":
		e = hook.Event(core.TurnFailed, cmp.Or(hook.Text("error_details"), hook.Text("error")))
	}
	return []core.Event{e}, nil
}

func toolEnded(hook payload.Hook) []core.Event {
	result := hook.Object("tool_response")
	events := toolTable.EndEvents(hook, payload.Output(result["llmContent"]), false)
	events[0].Call = tools.WithDiff(events[0].Call, result.Object("returnDisplay").Text("fileDiff"))
	events[0].Unsure = hook.Object("tool_input").Flag("is_background")
	return events
}

func permissionRequest(hook payload.Hook) core.Event {
	e := toolTable.Event(hook, core.Asked)
	e.Wait = core.WaitHides
	switch e.Call.Tool {
	case "ask_user_question":
		return tools.AsQuestions(e, hook.Object("tool_input"))
	case "exit_plan_mode": // an allow does not skip this dialog
		e.Kind = core.AskedInTerminal
		e.Text = hook.Object("tool_input").Text("plan")
	}
	return e
}

// Encode implements [adapter.Approver].
func (Agent) Encode(call hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return payload.PermissionOutput(payload.Fields{"behavior": "allow"})
	}
	fields, _ := payload.Parse(call.Payload)
	return payload.PermissionOutput(payload.Fields{"behavior": "deny", "message": tools.RefusalReason(fields, d)})
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply { return payload.RefusalOutput(reason) }

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// Brief implements [adapter.MessageReceiver].
func (Agent) Brief(text string) hookwire.Reply {
	return payload.ContextOutput("UserPromptSubmit", text)
}

// MostFollowUps implements [adapter.MessageReceiver]. Qwen Code drops the eighth follow-up in a row.
func (Agent) MostFollowUps() int { return 7 }

// TellsEnd implements [adapter.EndReporter]. Only Qwen Code's own terminal screen sends idle_prompt.
func (Agent) TellsEnd(session core.Session) bool {
	lineage, err := process.Lineage(session.Runner.PID)
	if err != nil || !session.Runner.InTerminal || session.Runner.Unattended {
		return false
	}
	return !slices.Contains(lineage[0].Args, "--acp") && !slices.Contains(lineage[0].Args, "--experimental-acp")
}

// Follow implements [adapter.RecordFollower].
func (Agent) Follow(session core.Session) adapter.Poll {
	records := transcript.Tail{Path: session.Transcript, Whole: true}
	tally := transcript.Tally{}
	var model string
	return func(now time.Time) []core.Event {
		for _, record := range records.Next(`"usageMetadata"`) {
			if record["forkedFrom"] != nil {
				continue // a fork's copy of a record that has already been counted
			}
			usage := record.Object("usageMetadata")
			tally.Add(record.Text("uuid"), usage.Int("promptTokenCount"), usage.Int("candidatesTokenCount"))
			model = record.Text("model")
		}
		return tally.Events(model, now)
	}
}

func readPrompt(screen pane.Screen) (draft string, found bool) {
	draft, found = program.TextInBox(screen, "─", ">")
	if !found {
		draft, found = program.TextInBox(screen, "─", "*") // the mark of the mode that never asks
	}
	if strings.HasPrefix(draft, "Type your message or @path/to/file") {
		draft = ""
	}
	return draft, found && !strings.Contains(screen.Whole, "esc to cancel")
}

// Greet implements [adapter.StartContextReceiver].
func (Agent) Greet(text string) hookwire.Reply { return payload.ContextOutput("SessionStart", text) }
