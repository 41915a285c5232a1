package codex

import (
	"cmp"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/transcript"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
)

// Follow implements [adapter.RecordFollower]. No hook reports an API error, the end of
// a review, or a call that failed or was answered in the terminal.
func (Agent) Follow(session core.Session) adapter.Poll {
	records := transcript.Tail{Path: session.Transcript}
	return func(time.Time) []core.Event {
		var events []core.Event
		markers := []string{`"task_complete"`, `"turn_aborted"`, `_call_output"`, `"HookPrompt"`}
		for at, record := range records.Next(markers...) {
			body := record.Object("payload")
			e := recordEvent(body)
			if body.Object("item").Text("type") == "HookPrompt" {
				e.Kind = core.TurnContinued
			}
			if e.Kind != "" {
				e.At = at
				events = append(events, e)
			}
		}
		return events
	}
}

// TellsEnd implements [adapter.EndReporter].
func (Agent) TellsEnd(session core.Session) bool { return files.Exists(session.Transcript) }

// SpawnsOnYes implements [adapter.ApprovalSpawner].
func (Agent) SpawnsOnYes() {}

func recordEvent(record payload.Fields) core.Event {
	switch record.Text("type") {
	case "task_complete":
		if record["error"] != nil {
			message := cmp.Or(record.Object("error").Text("message"), record.Text("error"))
			body, _ := payload.Parse([]byte(message)) // the message is often the API's own JSON answer
			return core.Event{Kind: core.TurnFailed, Text: cmp.Or(body.Object("error").Text("message"), message)}
		}
		return core.Event{Kind: core.TurnDone, Text: record.Text("last_agent_message")}
	case "turn_aborted":
		return core.Event{Kind: core.Interrupted}
	case "function_call_output", "custom_tool_call_output":
		return core.Event{Kind: core.DialogClosed}
	}
	return core.Event{}
}
