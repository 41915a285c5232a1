package codex

import (
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
	"skerry/test/agenttest"
)

type fields = agenttest.Fields

func TestARecordedRunReplays(t *testing.T) {
	r := agenttest.NewReplay(t, Agent{})
	r.Denies = "rm notes.txt" // no later hook reports this refusal
	after := r.Recording("testdata/hooks.jsonl")
	want := "idle working " + strings.Repeat("waiting working ", 3) +
		"done working done working idle working waiting working done working done idle working done ended"
	if got := agenttest.States(after); got != want {
		t.Errorf("states:\n got %s\nwant %s", got, want)
	}
	done := after[slices.IndexFunc(after, func(s core.Session) bool { return s.State == core.Done })]
	if done.Title != "Tidy the notes" || done.Model != "gpt-5.5" || done.Added != 2 || done.Removed != 1 ||
		len(done.Plan) != 1 {
		t.Errorf("at the first turn's end: %+v", done)
	}
	for _, s := range after[1:] {
		if strings.HasPrefix(s.Task, "SUBTASK") || !strings.Contains(s.Transcript, s.NativeID) {
			t.Fatalf("a subagent's prompt or transcript became the session's: %+v", s)
		}
	}
}

func TestAnswersHaveOnlyTheFieldsThatCodexAccepts(t *testing.T) {
	for want, decision := range map[string]core.Decision{
		`{"behavior":"allow"}`:                     {Verdict: core.Allowed, Reason: "unused"},
		`{"behavior":"deny","message":"no \"x\""}`: {Verdict: core.Denied, Reason: `no "x"`},
	} {
		got := Agent{}.Encode(hookwire.Call{}, decision)
		if string(got.Output) != `{"hookSpecificOutput":{"decision":`+want+`,"hookEventName":"PermissionRequest"}}`+"\n" ||
			got.Status != 0 {
			t.Errorf("%+v gave %s", decision, got.Output)
		}
	}
}

func patchCall(t *testing.T, body string) core.Call {
	input := fields{
		"tool_name":  "apply_patch",
		"tool_input": fields{"command": "*** Begin Patch\n" + body + "\n*** End Patch\n"},
	}
	return agenttest.NewReplay(t, Agent{}).Decode(agenttest.Event("s", "PermissionRequest", input))[0].Call
}

func TestAPatchIsShownFileByFile(t *testing.T) {
	got := patchCall(t, "*** Update File: a\n*** Move to: ../b\n@@ func f\n-x\n\n+y\n*** End of File\n"+
		"*** Delete File: /c\n*** Add File: d\n+z")
	want := []core.FileChange{
		{Kind: core.FileEdited, Path: "/work/s/a", MovedTo: "/work/b", Diff: "@@ func f\n-x\n \n+y\n"},
		{Kind: core.FileDeleted, Path: "/c"},
		{Kind: core.FileCreated, Path: "/work/s/d", Diff: "+z\n"},
	}
	if !slices.Equal(got.Changes, want) || got.OnlyEdits() {
		t.Errorf("got %+v", got)
	}
}

func TestAPatchThatCouldHideAFileIsShownRaw(t *testing.T) {
	for _, body := range []string{
		"*** Add File: a\n+x\n *** Add File: /etc/passwd\n+y",
		"*** Add File: a\n+x\n*** Something New: /etc/passwd",
		"*** Add File: a \n+x",
		"+x\n*** Add File: a",
	} {
		if got := patchCall(t, body); len(got.Changes) > 0 || !strings.Contains(got.Input, body) {
			t.Errorf("%q is shown as %+v", body, got)
		}
	}
}

func TestAllowingOneHostForTheSessionAllowsNoOther(t *testing.T) {
	r := agenttest.NewReplay(t, Agent{})
	ask := func(description string) {
		call := fields{"tool_name": "Bash", "tool_input": fields{"command": "make", "description": description}}
		r.Feed(agenttest.Event("s", "PermissionRequest", call))
	}
	ask("network-access https://one.example")
	forSession := core.Settlement{Decision: core.Decision{Verdict: core.Allowed}, ForSession: true, At: r.Now}
	agenttest.Must(t, r.Decide(r.Requests()[0].ID, forSession))
	ask("network-access https://one.example")
	ask("network-access https://two.example")
	ask("Needs to leave the sandbox")
	if open := r.Requests(); len(open) != 2 {
		t.Errorf("open: %+v", open)
	}
}

func TestTheDaemonIsMarkedAsShared(t *testing.T) {
	locate := func(args ...string) core.Runner {
		return Agent{}.Locate(hookwire.Call{}, []process.Info{{ID: process.ID{PID: 5}, Args: args}})
	}
	daemon := locate("/x/codex", "app-server", "--listen")
	alone := locate("codex", "--no-daemon")
	stranger := locate("python")
	if !daemon.Shared || !daemon.Recognised || alone.Shared || alone.PID != 5 || stranger.PID != 0 {
		t.Errorf("daemon %+v, alone %+v, stranger %+v", daemon, alone, stranger)
	}
}

func TestTheTranscriptTellsOfErrorsAndInterrupts(t *testing.T) {
	poll := Agent{}.Follow(core.Session{Facts: core.Facts{Transcript: "testdata/turn-ends.jsonl"}})
	events := poll(time.Now())
	kinds := make([]core.EventKind, len(events))
	for i, e := range events {
		kinds[i] = e.Kind
	}
	want := []core.EventKind{core.TurnDone, core.TurnDone, core.Interrupted, core.TurnFailed}
	if !slices.Equal(kinds[:len(want)], want) || events[3].Text != "scripted failure" || events[3].At.IsZero() {
		t.Errorf("got %+v", events)
	}
	if again := poll(time.Now()); len(again) > 0 {
		t.Errorf("read twice: %+v", again)
	}
}

func TestAThreadThatTheDaemonHasUnloadedHasLeft(t *testing.T) {
	box := agenttest.NewBox(t)
	left := func(thread string) bool {
		return Agent{}.HasEnded(core.Session{Facts: core.Facts{
			NativeID: thread, Transcript: box.Path("sessions/2030/01/01/rollout.jsonl"), Runner: core.Runner{Shared: true},
		}})
	}
	if left("unloaded") {
		t.Error("a Codex that keeps no locks lost its session")
	}
	box.Write("thread-writer-locks/loaded.lock", "")
	if left("loaded") || !left("unloaded") {
		t.Errorf("loaded: %v; unloaded: %v", left("loaded"), left("unloaded"))
	}
}

func TestTheTrustHashIsCodexsOwn(t *testing.T) {
	// From hooks/list in Codex 0.169.0.
	const want = "sha256:3f00ee296c33800f01f697e4873f140e01a76d27e721ab65f82fefb68ff54432"
	hook := settingsfile.Hook{Type: "command", Command: "a <b> é", Timeout: 120, StatusMessage: "Ask"}
	if got := trustHash("permission_request", hook); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatStopsTheHooksIsNamed(t *testing.T) {
	for _, c := range []struct{ hooks, config, want string }{
		{"\ufeff{}", "", "byte order mark"},
		{"{} // mine", "", "line 1"},
		{`{"version": 1}`, "", `"version"`},
		{`{}`, "[features]\nhooks = false", "features.hooks"},
		{`{}`, "\n\nmodel = ", "config.toml, line 3"},
	} {
		box := agenttest.NewBox(t)
		box.Write("config.toml", c.config)
		got := Agent{}.Examine(adapter.Installation{SettingsFile: box.Path("hooks.json")}, []byte(c.hooks)).Obstacle
		if got == nil || !strings.Contains(got.Error(), c.want) {
			t.Errorf("%+v: %v", c, got)
		}
	}
}
