package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestEachRequestGetsItsOwnAnswer(t *testing.T) {
	box, _ := serving(t)
	var hooks []*agenttest.Process
	var open []agenttest.Request
	for n := range 4 {
		hooks = append(hooks, asks(box, "claude-code", "s", fmt.Sprint("make ", n)))
		open = box.UntilRequests(n + 1)
	}
	box.Succeed("skerry", "deny", open[2].ID[:8], "--reason", "not <that> $(one)")
	box.Succeed("skerry", "allow", open[1].ID)
	box.Succeed("skerry", "dismiss", open[0].ID)
	if reason := hooks[2].WasTold("deny"); reason != "not <that> $(one)" {
		t.Errorf("the reason was %q", reason)
	}
	hooks[1].WasTold("allow")
	hooks[0].WasNeutral()
	fails(t, box.Run("skerry", "allow", open[2].ID), "already settled")
	fails(t, box.Run("skerry", "allow", "zz"), "no open request")

	box.Tell("claude-code", event("s", "SessionEnd"))
	hooks[3].WasNeutral()
}

func TestStatusKeepsItsPromisedShape(t *testing.T) {
	box, _ := serving(t)
	contains(t, box.Succeed("skerry", "status", "--json"), `{"sessions":[],"requests":[],`)
	box.Tell("my-tool", event("s", "UserPromptSubmit", fields{"prompt": "Fix it\nin detail"}))
	asks(box, "my-tool", "s", "make test")
	box.UntilRequests(1)
	var status map[string][]fields
	agenttest.Must(t, json.Unmarshal([]byte(box.Succeed("skerry", "status", "--json")), &status))
	session := status["sessions"][0]
	request := status["requests"][0]
	got := fmt.Sprintln(
		session["agent"], session["cwd"], session["title"], session["state"],
		request["session"] == session["id"], request["kind"], request["command"], request["text"], request["risks"],
	)
	if got != "my-tool /work/s Fix it waiting true approval make test make test []\n" {
		t.Errorf("got %s", got)
	}
}

func TestOutsideTextCannotDriveTheTerminal(t *testing.T) {
	box, _ := serving(t)
	const hostile = "\x1b]52;c;eA==\x07\x1b[2K\r\u202e\u009b"
	facts := fields{"session_title": hostile, "permission_mode": hostile}
	box.Hook("tool"+hostile, event("s"+hostile, "PermissionRequest", bash("rm x"+hostile+"\nls"), facts))
	box.Tell("bad"+hostile, "{]}")
	box.UntilRequests(1)
	out := box.Succeed("skerry", "status") + box.Succeed("skerry", "doctor") + box.Run("skerry", "allow", hostile).Err
	if strings.ContainsAny(out, "\x1b\x07\r\u202e\u009b") {
		t.Errorf("got %q", out)
	}
	contains(t, out, "│ rm x‹U+001B›", "│ ls")
}

func TestCodexWaitsOnlyWhileSomeoneWatchesAndNotForLong(t *testing.T) {
	box, _ := serving(t)
	asks(box, "codex", "s", "unwatched").WasNeutral()
	if session := box.UntilStates("waiting")[0]; session.Status != "Needs you in its terminal" {
		t.Errorf("got %+v", session)
	}

	watch := box.Watch()
	hook := asks(box, "codex", "s", "watched")
	agenttest.Eventually(t, "the watch shows it", func() bool {
		return strings.Contains(watch.Output(), `"command":"watched"`)
	})
	watch.Stop(os.Interrupt)
	hook.WasNeutral()

	box.Watch()
	box.Succeed("skerry", "config", "set", "wait_seconds", "1")
	asks(box, "codex", "s", "timed out").WasNeutral()
}

func TestAllowForTheSession(t *testing.T) {
	box, _ := serving(t)
	first := asks(box, "claude-code", "s", "git log")
	box.Succeed("skerry", "allow", "--session", box.UntilRequests(1)[0].ID)
	first.WasTold("allow")
	asks(box, "claude-code", "s", "git log").WasTold("allow")
	asks(box, "claude-code", "s", "git log && touch x")
	box.UntilRequests(1)
}

// fakeAgent runs a script in a shell that has the name of an agent's program.
func fakeAgent(t *testing.T, box *agenttest.Box, program, script string) *agenttest.Process {
	agenttest.Must(t, os.Symlink("/bin/sh", box.Path(program)))
	box.Write(program+".sh", script)
	return box.Start(box.Command(box.Path(program), program+".sh"))
}

func TestWhatAnAgentStartsMayLookButNotAnswer(t *testing.T) {
	box, _ := serving(t)
	hook := asks(box, "claude-code", "victim", "deploy")
	id := box.UntilRequests(1)[0].ID
	result := fakeAgent(t, box, "claude", fmt.Sprintf(`echo '%s' | skerry-hook --agent claude-code
		skerry status
		for attempt in 'allow %[2]s' 'deny %[2]s' 'dismiss %[2]s' 'config set theme dark' 'connect codex' 'disconnect codex' \
			'rule add allow deploy' 'allow --always %[2]s' 'answer %[2]s yes' 'press allow'; do
			env sh -c "skerry $attempt; true"
		done`, event("s", "SessionStart"), id)).Wait()
	if strings.Count(result.Err, "refused") != 10 || !strings.Contains(result.Out, "deploy") || box.Has(".codex") {
		t.Errorf("the agent got %+v", result)
	}
	box.Succeed("skerry", "allow", id)
	hook.WasTold("allow")
}
