package agents_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
	"skerry/test/agenttest"
)

// The records in this file come from the real agents, cut down to the fields that matter.

func stamped(at time.Time, records ...string) string {
	var lines strings.Builder
	for _, record := range records {
		fmt.Fprintf(&lines, "{\"timestamp\":%q,%s}\n", at.UTC().Format(time.RFC3339Nano), record)
	}
	return lines.String()
}

func TestRecordsTellHowAStopOrACompactionCameOut(t *testing.T) {
	type kinds = []core.EventKind
	const (
		feedback   = `"type":"user","isMeta":true,"message":{"content":"Stop hook feedback:\n[mine]: go on\n"}`
		summary    = `"type":"system","subtype":"stop_hook_summary","hookAdditionalContext":`
		compaction = `"type":"session.compaction_complete","data":`
		hookEnd    = `"type":"hook.end","data":{"hookType":"agentStop","success":true`
	)
	for _, c := range []struct {
		agent   string
		records []string
		want    kinds
	}{
		{"claude-code", []string{summary + "[]"}, kinds{core.HooksEnded}},
		{"claude-code", []string{summary + `["go on"]`}, kinds{core.TurnContinued}},
		{"claude-code", []string{feedback, summary + "[]"}, kinds{core.TurnContinued, core.HooksEnded}},
		{"claude-code", []string{`"type":"user","message":{"content":"Stop hook feedback: is what it said"}`}, nil},
		{"codex", []string{`"payload":{"type":"item_completed","item":{"type":"HookPrompt"}}`}, kinds{core.TurnContinued}},
		{"copilot-cli", []string{hookEnd + "}"}, kinds{core.HooksEnded}},
		{"copilot-cli", []string{hookEnd + `,"output":{"decision":"block"}}`}, nil},
		{"copilot-cli", []string{compaction + `{"success":true}`}, kinds{core.Compacted}},
		{"copilot-cli", []string{compaction + `{}`}, kinds{core.NotCompacted}},
		{"gemini-cli", []string{`"type":"info","content":""`}, kinds{core.Compacted}},
	} {
		box := agenttest.NewBox(t)
		now := time.Now()
		box.Write("projects/p/s.jsonl", stamped(now, c.records...))
		session := core.Session{Facts: core.Facts{Transcript: box.Path("projects/p/s.jsonl")}}
		var got []core.EventKind
		for _, e := range (agents.All{}).Named(c.agent).(adapter.RecordFollower).Follow(session)(now) {
			got = append(got, e.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s's %q gives %q", c.agent, c.records, got)
		}
	}
}

func TestAForkCountsOnlyItsOwnResponses(t *testing.T) {
	now := time.Now()
	const copilotUsed = `"type":"session.usage_record","data":{"usage":{"inputTokens":1000}}`
	const qwenUsed = `"usageMetadata":{"promptTokenCount":1000}`
	for agent, records := range map[string]string{
		"copilot-cli": stamped(now, `"type":"session.start"`) + stamped(now.Add(-time.Hour), `"id":"a",`+copilotUsed) +
			stamped(now, `"id":"b",`+copilotUsed),
		"qwen-code": stamped(now, `"uuid":"a","forkedFrom":{"sessionId":"old"},`+qwenUsed, `"uuid":"b",`+qwenUsed),
	} {
		box := agenttest.NewBox(t)
		box.Write("s.jsonl", records)
		session := core.Session{Facts: core.Facts{Transcript: box.Path("s.jsonl")}}
		events := agents.All{}.Named(agent).(adapter.RecordFollower).Follow(session)(now)
		if len(events) != 1 || events[0].Usage.Input != 1000 {
			t.Errorf("%s gives %+v", agent, events)
		}
	}
}

func TestAConversationEndsWhenItsTerminalTurnsToAnother(t *testing.T) {
	heardAt := time.Now().Add(-time.Minute)
	for name, turnAway := range map[string]func(box *agenttest.Box, at time.Time){
		"cline /clear": func(box *agenttest.Box, at time.Time) {
			box.Write("state/s/s.json", fmt.Sprintf(`{"ended_at":%q}`, at.Format(time.RFC3339)))
		},
		"copilot-cli /new": func(box *agenttest.Box, at time.Time) {
			box.Write("open-sessions-state.json", fmt.Sprintf(`{"new":{"openedAt":%q}}`, at.Format(time.RFC3339)))
			box.Write("state/new/inuse.7.lock", "")
		},
		"copilot-cli /fork": func(box *agenttest.Box, at time.Time) {
			box.Write("state/s/s.messages.json", stamped(at, `"type":"abort"`, `"data":{"infoType":"fork"}`))
		},
	} {
		box := agenttest.NewBox(t)
		agent := strings.Fields(name)[0]
		detector := agents.All{}.Named(agent).(adapter.EndDetector)
		session := core.Session{State: core.Done, HeardAt: heardAt, Facts: core.Facts{
			NativeID: "s", Transcript: box.Path("state/s/s.messages.json"),
			Runner: core.Runner{ID: process.ID{PID: 7}, InTerminal: agent == "copilot-cli"},
		}}
		turnAway(box, heardAt.Add(-time.Minute))
		if detector.HasEnded(session) {
			t.Errorf("%s ends a conversation that has been resumed since", name)
		}
		turnAway(box, heardAt.Add(30*time.Second))
		if !detector.HasEnded(session) {
			t.Errorf("%s leaves the old row", name)
		}
	}
}

func TestCopilotsAllowAllCommandKeepsSkerryFromAsking(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Write(".copilot/session-state/s/events.jsonl", "")
	file, err := os.OpenFile(box.Path(".copilot/session-state/s/events.jsonl"), os.O_WRONLY, 0)
	agenttest.Must(t, err)
	defer file.Close()
	for _, c := range []struct {
		record string
		want   core.EventKind
	}{
		{`"type":"session.permissions_changed","data":{"allowAllPermissions":true}`, core.Alive},
		{`"type":"session.permissions_changed","data":{"allowAllPermissions":false}`, core.Asked},
	} {
		_, err := file.WriteString(stamped(time.Now(), c.record))
		agenttest.Must(t, err)
		events, err := agents.All{}.Named("copilot-cli").Decode(hookwire.Call{
			Event: "permissionRequest", Env: map[string]string{"HOME": box.Home},
			Payload: []byte(`{"sessionId":"s","toolName":"bash","toolInput":{"command":"make"}}`),
		})
		agenttest.Must(t, err)
		if events[0].Kind != c.want {
			t.Errorf("after %s, a request is %s", c.record, events[0].Kind)
		}
	}
}

func TestAClineInItsDaemonEndsWithItsTerminal(t *testing.T) {
	const (
		detach  = `[hub] {"message":"command.start","command":"session.detach","sessionId":"s"}` + "\n"
		failure = `[hub] {"message":"command.error","command":"run.start","sessionId":"s"}` + "\n"
		resume  = `[hub] {"message":"command.start","command":"session.get","sessionId":"s"}` + "\n"
		noOne   = 1<<31 - 2
	)
	for _, c := range []struct {
		log      string
		terminal int
		left     bool
	}{
		{resume, os.Getpid(), false},
		{detach + failure, os.Getpid(), true},
		{detach + resume, os.Getpid(), false},
		{resume, noOne, true},
	} {
		box := agenttest.NewBox(t)
		box.Write("logs/hub-daemon.log", c.log)
		started := fmt.Sprintf(`{"pid":%d,"event":"session.started","properties":{"sessionId":"s"}}`, c.terminal)
		box.Write("logs/cline.log", started+"\n")
		session := core.Session{State: core.Done, Facts: core.Facts{
			NativeID: "s", Transcript: box.Path("sessions/s/s.messages.json"), Runner: core.Runner{Shared: true},
		}}
		if left := (agents.All{}).Named("cline").(adapter.EndDetector).HasEnded(session); left != c.left {
			t.Errorf("with %+v, it has left: %v", c, left)
		}
	}
}
