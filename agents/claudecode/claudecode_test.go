package claudecode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/agents/claudecode"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
	"skerry/test/agenttest"
)

type fields = agenttest.Fields

func replay(t *testing.T) *agenttest.Replay { return agenttest.NewReplay(t, claudecode.Agent{}) }

func TestARecordedRunReplays(t *testing.T) {
	r := replay(t)
	after := r.Recording("testdata/hooks.jsonl")

	want := "idle working " + strings.Repeat("waiting working ", 5) + "done " + // two commands, two edits, a question
		"working waiting working done " + // a subagent outlives its parent's turn: one "done"
		"working waiting working done working failed working waiting ended idle ended idle ended"
	if got := agenttest.States(after); got != want {
		t.Errorf("states:\n got %s\nwant %s", got, want)
	}
	done := after[slices.IndexFunc(after, func(s core.Session) bool { return s.State == core.Done })]
	wantPlan := []core.PlanItem{{ID: "1", Text: "Tidy the notes", Status: core.PlanCompleted}}
	if done.Title != "Tidy notes" || done.Result != "The notes are tidy." || done.Mode != "default" ||
		done.Added != 2 || done.Removed != 1 || !slices.Equal(done.Plan, wantPlan) {
		t.Errorf("at the first turn's end: %+v", done)
	}
	for _, s := range after {
		if strings.Contains(s.Task, "task-notification") {
			t.Fatal("a machine-made prompt became the task")
		}
	}
	if open := r.Requests(); len(open) > 0 {
		t.Errorf("left open: %+v", open)
	}
}

func TestWhoWaitsAndHow(t *testing.T) {
	for _, c := range []struct {
		entrypoint, subagent, label string
		want                        core.Wait
	}{
		{"cli", "", "", core.WaitDialogShown},
		{"cli", "a1", "", core.WaitDialogHidden},
		{"claude-desktop", "", "Claude Desktop", core.WaitUnknown},
		{"sdk-cli", "", "", ""},
		{"sdk-py", "a1", "", ""},
	} {
		r := replay(t)
		r.Env = map[string]string{"CLAUDE_CODE_ENTRYPOINT": c.entrypoint}
		e := r.Decode(agenttest.Event("s", "PermissionRequest", agenttest.Bash("ls"), fields{"agent_id": c.subagent}))[0]
		if e.Wait != c.want || (e.Kind == core.Asked) != (c.want != "") || e.Facts.Label != c.label {
			t.Errorf("%+v gave %+v", c, e)
		}
	}
}

func TestUnknownFieldsValuesAndEventsStillCount(t *testing.T) {
	r := replay(t)
	odd := fields{
		"prompt":          "go on",
		"permission_mode": "yolo",
		"model":           fields{"id": 7},
		"agent_id":        nil,
		"new":             []any{1, fields{}},
	}
	s := r.Feed(agenttest.Event("s", "UserPromptSubmit", odd))
	if s.State != core.Working || s.Mode != "yolo" || s.Task != "go on" {
		t.Errorf("got %+v", s)
	}
	if s := r.Feed(agenttest.Event("t", "SomethingNew")); s.State != core.Idle {
		t.Errorf("an unknown event gave %+v", s)
	}
}

func TestARequestShowsEverythingThatWouldBeAllowed(t *testing.T) {
	const bigNumber = "12345678901234567890123456789"
	const request = `{"session_id":"s","hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":%s}`
	for input, want := range map[string]core.Call{
		`{"command":"rm -rf x","Command":"ls"}`:             {Command: "rm -rf x", Input: `Command: "ls"`},
		`{"command":"ls","dangerouslyDisableSandbox":true}`: {Command: "ls", Input: "dangerouslyDisableSandbox: true"},
		`{"command":["rm","x"]}`:                            {Input: `command: ["rm","x"]`},
		`{"command":"ls","a\nb: c":` + bigNumber + `}`:      {Command: "ls", Input: `"a\nb: c": ` + bigNumber},
		`"rm x"`: {Input: `input: "rm x"`},
	} {
		got := replay(t).Decode(fmt.Sprintf(request, input))[0].Call
		if got.Command != want.Command || got.Input != want.Input {
			t.Errorf("%s is shown as %+v", input, got)
		}
	}
}

func TestAnEditIsShownAgainstTheFileThatItWouldReach(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	target := filepath.Join(dir, "secret")
	agenttest.Must(t, os.WriteFile(target, []byte("one\ntwo\ntwo\n"), 0o600))
	agenttest.Must(t, os.Symlink(target, filepath.Join(dir, "notes")))
	for _, c := range []struct {
		tool  string
		input fields
		diff  string
	}{
		{"Edit", fields{"old_string": "one", "new_string": "1"}, "@@ -1,3 +1,3 @@\n-one\n+1\n two\n two\n"},
		{
			"Edit",
			fields{"old_string": "two", "new_string": "2", "replace_all": true},
			"@@ -1,3 +1,3 @@\n one\n-two\n-two\n+2\n+2\n",
		},
		{"Edit", fields{"old_string": "absent", "new_string": "x"}, "-absent\n+x\n"},
		{"Write", fields{"content": "one\n"}, "@@ -1,3 +1 @@\n one\n-two\n-two\n"},
	} {
		c.input["file_path"] = "notes"
		request := fields{"cwd": dir, "tool_name": c.tool, "tool_input": c.input}
		got := replay(t).Decode(agenttest.Event("s", "PermissionRequest", request))[0].Call
		want := []core.FileChange{{Kind: core.FileEdited, Path: target, Diff: c.diff}}
		if !slices.Equal(got.Changes, want) {
			t.Errorf("%v is shown as %+v", c.input, got.Changes)
		}
	}
}

func TestOtherAgentsThatRunTheseHooksGetTheirOwnNameAndNoAnswer(t *testing.T) {
	r := replay(t)
	cursor := r.Feed(`{"cursor_version":"3.1","conversation_id":"c","hook_event_name":"beforeSubmitPrompt",` +
		`"prompt":"hi","workspace_roots":["/w"]}`)
	if cursor.Agent != "cursor" || cursor.Label != "Cursor" || cursor.State != core.Working {
		t.Errorf("Cursor is %+v", cursor)
	}
	r.Env = map[string]string{"COPILOT_CLI": "1"}
	copilot := r.Feed(agenttest.Event("p", "PermissionRequest", agenttest.Bash("ls")))
	if copilot.Agent != "copilot-cli" || len(r.Requests()) > 0 {
		t.Errorf("Copilot is %+v", copilot)
	}
	if s := r.Feed(agenttest.Event("inner", "SessionStart", fields{"transcript_path": "/t"})); s.Agent != "" {
		t.Errorf("Claude Code started from Copilot is %+v", s)
	}
}

func TestTheRunnerIsClaudeItself(t *testing.T) {
	info := func(pid int, program string, args ...string) process.Info {
		return process.Info{ID: process.ID{PID: pid}, Program: program, Args: args}
	}
	wrapped := []process.Info{info(2, "wrapper"), info(3, "2.1.328", "/home/u/.local/share/claude/versions/2.1.328")}
	for name, c := range map[string]struct {
		env       map[string]string
		ancestors []process.Info
		want      int
	}{
		"its parent":        {nil, []process.Info{info(2, "node", "node", "/lib/claude-code/cli.js")}, 2},
		"behind a wrapper":  {map[string]string{"CLAUDE_PID": "3", "CLAUDE_CODE_SESSION_ID": "s"}, wrapped, 3},
		"another session's": {map[string]string{"CLAUDE_PID": "3", "CLAUDE_CODE_SESSION_ID": "outer"}, wrapped, 0},
		"not an ancestor":   {map[string]string{"CLAUDE_PID": "9"}, wrapped, 0},
	} {
		got := claudecode.Agent{}.Locate(hookwire.Call{Env: c.env, Payload: []byte(`{"session_id":"s"}`)}, c.ancestors)
		if got.PID != c.want || got.Recognised != (c.want != 0) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestItsOwnRecordsTellWhatNoHookDoes(t *testing.T) {
	box := agenttest.NewBox(t)
	session := core.Session{
		Facts: core.Facts{
			NativeID:   "s",
			Transcript: box.Path("projects/p/s.jsonl"),
			Runner:     core.Runner{ID: process.ID{PID: 7}},
		},
	}
	poll := claudecode.Agent{}.Follow(session)
	since := time.UnixMilli(1_800_000_000_000)
	for _, c := range []struct {
		session, status string
		age             time.Duration
		want            []core.EventKind
	}{
		{"s", "idle", time.Second, []core.EventKind{core.AtPrompt}},
		{"s", "idle", 100 * time.Millisecond, nil},
		{"s", "busy", time.Second, []core.EventKind{core.DialogClosed}},
		{"s", "waiting", time.Second, []core.EventKind{core.AskedInTerminal}},
		{"s", "something-new", time.Second, nil},
		{"after-clear", "idle", time.Second, nil},
	} {
		const status = `{"sessionId":%q,"status":%q,"statusUpdatedAt":%d}`
		box.Write("sessions/7.json", fmt.Sprintf(status, c.session, c.status, since.UnixMilli()))
		got := poll(since.Add(c.age))
		matches := func(e core.Event, kind core.EventKind) bool { return e.Kind == kind && e.At.Equal(since) }
		if !slices.EqualFunc(got, c.want, matches) {
			t.Errorf("%+v gave %+v", c, got)
		}
	}

	interrupt, err := os.ReadFile("testdata/interrupt.jsonl")
	agenttest.Must(t, err)
	box.Write("projects/p/s.jsonl", string(interrupt))
	if got := poll(since); len(got) != 1 || got[0].Kind != core.Interrupted {
		t.Errorf("with no status file of its own, the transcript gave %+v", got)
	}
}
