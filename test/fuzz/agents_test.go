// Package fuzz_test fuzzes the parsers that can be reached from outside their packages.
// "make fuzz" runs these fuzz tests, and those in other packages.
package fuzz_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"skerry/agents"
	"skerry/agents/aider"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/core/hub/live"
	"skerry/test/agenttest"
)

// recorded returns the lines of the adapters' recordings.
func recorded(f *testing.F, pattern string) (lines [][]byte) {
	paths, _ := filepath.Glob("../../agents/*/testdata/" + pattern)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		agenttest.Must(f, err)
		lines = append(lines, bytes.Split(bytes.TrimSpace(data), []byte("\n"))...)
	}
	if len(lines) == 0 {
		f.Fatal("there are no recordings")
	}
	return lines
}

func FuzzHookCall(f *testing.F) {
	var call, reply bytes.Buffer
	seed := hookwire.Call{Agent: "codex", Event: "Stop", Env: map[string]string{"TMUX": "a=b"}, Payload: []byte("{}")}
	agenttest.Must(f, hookwire.WriteCall(&call, seed))
	agenttest.Must(f, hookwire.WriteReply(&reply, hookwire.Reply{Output: []byte("{}"), Status: 2}))
	f.Add(call.Bytes())
	f.Add(reply.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		var again bytes.Buffer
		if call, err := hookwire.ReadCall(bytes.NewReader(data)); err == nil {
			agenttest.Must(t, hookwire.WriteCall(&again, call))
			if second, err := hookwire.ReadCall(&again); err != nil || !reflect.DeepEqual(call, second) {
				t.Errorf("%+v became %+v: %v", call, second, err)
			}
		}
		reply, err := hookwire.ReadReply(bytes.NewReader(data), func() {})
		if err != nil && (reply.Status != 0 || len(reply.Output) > 0) {
			t.Errorf("a broken reply is not neutral: %+v", reply)
		}
	})
}

// These payloads are seeds besides the recorded ones.
const (
	actionPayload = `{"trajectory_id":"c","agent_action_name":"pre_run_command",` +
		`"tool_info":{"command_line":"ls","edits":[{"old_string":"a","new_string":"b"}]}}`
	toolCallPayload = `{"conversationId":"c","conversation_id":"c","stepIdx":1,` +
		`"toolCall":{"name":"run_command","args":{"CommandLine":"ls"}}}`
	patchPayload = `{"session_id":"c","hook_event_name":"PermissionRequest","tool_name":"apply_patch",` +
		`"tool_input":{"command":"*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ x\n-a\n+b\n` +
		`*** Add File: c\n+c\n*** End Patch"}}`
)

func FuzzPayload(f *testing.F) {
	for _, line := range recorded(f, "[hs][oe]*.jsonl") {
		f.Add("", line)
	}
	f.Add("pre_run_command", []byte(actionPayload))
	f.Add("PreToolUse", []byte(toolCallPayload))
	f.Add("", []byte(patchPayload))
	f.Fuzz(func(t *testing.T, event string, payload []byte) {
		for _, agent := range (agents.All{}).Connectors() {
			checkCall(t, agent, hookwire.Call{Agent: agent.Identity().Name, Event: event, Payload: payload})
		}
	})
}

// checkCall checks that a call's events each have a session, can be stored, and settle no request by themselves.
func checkCall(t *testing.T, agent adapter.Agent, call hookwire.Call) {
	events, _ := agent.Decode(call)
	state := live.New(nil)
	state.SetWatched(true, time.Time{})
	for _, e := range events {
		if e.Facts.NativeID == "" {
			t.Fatalf("%s gives an event of no session: %+v", call.Agent, e)
		}
		e.Session = "s"
		e.Request = "r"
		state.Apply(e)
	}
	effects := state.TakeEffects()
	if _, err := json.Marshal(effects.StoreBatch); err != nil {
		t.Errorf("what %s gives cannot be stored: %v", call.Agent, err)
	}
	for _, answer := range effects.Answers {
		if answer.Decision.Verdict != core.Neutral {
			t.Errorf("%s answers itself: %+v", call.Agent, answer)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	lines := recorded(f, "transcript.jsonl")
	for i, line := range lines[1:] {
		f.Add(bytes.Join([][]byte{lines[i], line}, []byte("\n")))
	}
	path := filepath.Join(f.TempDir(), "rollout-a.jsonl")
	f.Fuzz(func(t *testing.T, data []byte) {
		agenttest.Must(t, os.WriteFile(path, append(bytes.Clone(data), '\n'), 0o600))
		for _, name := range []string{"claude-code", "codex"} {
			readToTheEnd(t, name, path, int64(len(data)+1))
		}
	})
}

// readToTheEnd checks that the named agent reads all of a transcript, and that each part's figures can be stored.
func readToTheEnd(t *testing.T, name, path string, size int64) {
	reader := (agents.All{}).Named(name).(adapter.TranscriptReader)
	part := adapter.TranscriptPart{More: true}
	for part.More {
		var err error
		part, err = reader.ReadFromBookmark(path, part.Next)
		agenttest.Must(t, err)
		_, err = json.Marshal([]any{part.Usage, part.Limits})
		stopsShort := !part.More && part.Next.Offset != size
		if err != nil || stopsShort {
			t.Fatalf("%s stops at %d: %v", name, part.Next.Offset, err)
		}
	}
}

func FuzzAiderSettings(f *testing.F) {
	for _, seed := range []string{
		"",
		"\ufeffmodel: a # mine\r\nnotifications: true\r\nnotifications_command: say it\r\n",
		"---\nread:\n  - a\nnotifications: no",
	} {
		f.Add([]byte(seed))
	}
	installation := adapter.Installation{SettingsFile: "f.yml", Hook: "/a/skerry-hook"}
	patch := aider.New().Patches(adapter.Host{}, installation)[0]
	f.Fuzz(func(t *testing.T, before []byte) {
		connected, err := patch.Apply(before)
		if err != nil || bytes.Contains(before, []byte("# Skerry")) {
			return
		}
		if after, err := patch.Revert(connected); err != nil || !bytes.Equal(after, before) {
			t.Errorf("it became %q and %q: %v", connected, after, err)
		}
	})
}
