package gemini

import (
	"cmp"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	events := eventsOf(hook)
	for i := range events {
		events[i].Call = withFingerprint(events[i].Call)
	}
	return events, nil
}

var (
	failedCommand = lazy.Regexp(`(?m)^(Exit Code: [1-9]\d*|Signal: \w+)\n(.*\n)?.*\n?</untrusted_context>\s*\z`)
	outputWrapper = lazy.Regexp(`(?m)^(</?untrusted_context>|Process Group PGID: \d+)\n?`)
)

// withFingerprint gives a call the same fingerprint as its dialog, which names only a command or a file.
func withFingerprint(call core.Call) core.Call {
	switch {
	case call.Command != "":
		call.Fingerprint = core.Digest(shellTool, call.Command)
	case len(call.Changes) == 1:
		call.Fingerprint = core.Digest(filepath.Base(call.Changes[0].Path))
	}
	return call
}

func eventsOf(hook payload.Hook) []core.Event {
	switch hook.Name {
	case "BeforeAgent":
		return []core.Event{hook.Event(core.Prompted, hook.Text("prompt"))}
	case "BeforeTool":
		started := toolTable.Event(hook, core.ToolStarted)
		if started.Call.Tool != "ask_user" {
			return []core.Event{started}
		}
		asked := tools.AsQuestions(started, hook.Object("tool_input"))
		asked.Wait = core.WaitDialogHidden
		return []core.Event{started, asked}
	case "Notification":
		if hook.Text("notification_type") == "ToolPermission" {
			return []core.Event{dialogEvent(hook)}
		}
	case "AfterTool":
		return toolEnded(hook)
	case "AfterAgent":
		return []core.Event{turnEnded(hook)}
	case "PreCompress":
		if hook.Text("trigger") == "manual" { // "auto" comes before every call to the model, compacting or not
			compacting := hook.Event(core.Compacting, "")
			compacting.Manual = true
			return []core.Event{compacting}
		}
	case "SessionStart", "SessionEnd":
		return []core.Event{hook.CommonEvent()}
	}
	return []core.Event{hook.Event(core.Alive, "")}
}

func toolEnded(hook payload.Hook) []core.Event {
	result := hook.Object("tool_response")
	output := payload.Output(result["llmContent"])
	failed := result["error"] != nil || hook.Text("tool_name") == shellTool && failedCommand.MatchString(output)
	events := toolTable.EndEvents(hook, outputWrapper.ReplaceAllString(output, ""), failed)
	events[0].Call = tools.WithDiff(events[0].Call, result.Object("returnDisplay").Text("fileDiff"))
	events[0].Unsure = hook.Object("tool_input").Flag("is_background")
	return events
}

func turnEnded(hook payload.Hook) core.Event {
	e := hook.Event(core.TurnDone, strings.TrimSpace(hook.Text("prompt_response")))
	e.Tentative = true
	e.Continued = hook.Flag("stop_hook_active")
	if e.Text == "[no response text]" { // the turn ended with Esc or an error
		e.Kind = core.Interrupted
		e.Text = ""
	} else if e.Continued {
		// After a follow-up, the hook's text includes all the earlier replies.
		e.Text = cmp.Or(lastReply(hook.Base.Facts.Transcript), e.Text)
	}
	return e
}

// dialogEvent decodes the notification that a permission dialog is open in the terminal.
func dialogEvent(hook payload.Hook) core.Event {
	details := hook.Object("details")
	e := hook.Event(core.AskedInTerminal, cmp.Or(details.Text("command"), details.Text("title")))
	switch details.Text("type") {
	case "exec":
		e.Call = core.Call{
			Tool:    shellTool,
			Kind:    core.CallRun,
			Command: details.Text("command"),
			Target:  core.FirstLine(e.Text),
		}
	case "edit":
		change := core.FileChange{
			Kind: core.FileEdited,
			Path: hook.RealPath(details.Text("filePath")),
			Diff: core.Diff(details.Text("originalContent"), details.Text("newContent")),
		}
		if !files.Exists(change.Path) {
			change.Kind = core.FileCreated
		}
		e.Call = core.Call{
			Tool:    "replace",
			Kind:    core.CallEdit,
			Target:  core.FirstLine(filepath.Base(change.Path)),
			Changes: []core.FileChange{change},
		}
	}
	return e
}
