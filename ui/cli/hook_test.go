package cli_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

// feed starts the hook with its input on a pipe that is left open.
func feed(t *testing.T, box *agenttest.Box, payload string) *agenttest.Process {
	command := box.Command("skerry-hook", "--agent", "claude-code")
	input, err := command.StdinPipe()
	agenttest.Must(t, err)
	hook := box.Start(command)
	if _, err := io.WriteString(input, payload); err != nil {
		t.Fatalf("the agent's write failed: %v", err)
	}
	return hook
}

func TestWithTheAppClosedTheHookReadsEverythingAndSaysNothing(t *testing.T) {
	box := newBox(t)
	feed(t, box, event("s", "PermissionRequest", bash(strings.Repeat("x", 2<<20)))).WasNeutral()
	if box.Has(".skerry") {
		t.Error("the hook left files behind")
	}
}

func TestInputLeftOpenIsNoObstacle(t *testing.T) {
	box, _ := serving(t)
	feed(t, box, `{"session_id": "never finished`).WasNeutral()
	hook := feed(t, box, "\ufeff"+event("s", "PermissionRequest", bash("make"))+"\r\n")
	box.Succeed("skerry", "allow", box.UntilRequests(1)[0].ID)
	hook.WasTold("allow")
}

func TestWhatCannotBeDecodedIsNeutralAndShowsInDoctor(t *testing.T) {
	box, _ := serving(t)
	deeplyNested := `{"a":` + strings.Repeat("[", 1<<20) + "}"
	for _, payload := range []string{"", "\x00\xff garbage", "{not json}", `{"hook_event_name":"Stop"}`, deeplyNested} {
		box.Tell("claude-code", payload)
	}
	contains(t, box.Succeed("skerry", "doctor"), "no whole JSON object", "could not be decoded", "no session_id")
	box.UntilStates()
}

// This test is not parallel, because on a starved machine the hook would give up on so much input.
func TestPayloadsUpToTheLimitAreWholeAndLargerOnesNeutral(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StartSkerry("serve")
	command := "echo " + strings.Repeat("x", 31<<20) + "; rm -rf hidden"
	hook := asks(box, "claude-code", "s", command)
	request := box.UntilRequests(1)[0]
	if request.Command != command {
		t.Fatalf("%d of %d bytes are shown", len(request.Command), len(command))
	}
	box.Succeed("skerry", "deny", request.ID)
	hook.WasTold("deny")

	feed(t, box, event("s", "PermissionRequest", bash(strings.Repeat("x", 33<<20)))).WasNeutral()
	contains(t, box.Succeed("skerry", "doctor"), "32 MB")
	box.UntilRequests(0)
}

func TestAnAppThatStopsLeavesTheHookNeutral(t *testing.T) {
	for name, signal := range map[string]os.Signal{"frozen": syscall.SIGSTOP, "killed": os.Kill, "quit": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			box, skerry := serving(t)
			waiting := asks(box, "claude-code", "s", "make")
			box.UntilRequests(1)
			agenttest.Must(t, skerry.Signal(signal))
			waiting.WasNeutral()
			asks(box, "claude-code", "s", strings.Repeat("x", 1<<20)).WasNeutral()
		})
	}
}

func TestAHookWhoseShellIsKilledTakesItsRequestAway(t *testing.T) {
	box, _ := serving(t)
	command := box.Command("sh", "-c", "skerry-hook --agent claude-code || true")
	command.Stdin = strings.NewReader(event("s", "PermissionRequest", bash("make")))
	shell := box.Start(command)
	box.UntilRequests(1)
	shell.Stop(os.Kill)
	box.UntilRequests(0)
}

func TestTheInstalledHookFindsAMovedHomeWithALongPathAndNoEnvironment(t *testing.T) {
	box := newBox(t)
	home := box.Path(strings.Repeat("long-", 40))
	box.Env = append(box.Env, "SKERRY_HOME="+home)
	box.StartSkerry("serve")
	command := box.Command(filepath.Join(home, "bin", "skerry-hook"), "--agent", "my-tool", "SessionStart")
	command.Env = []string{}
	command.Stdin = strings.NewReader(`{"session_id": 7}`)
	box.Start(command).WasNeutral()
	if session := box.UntilStates("idle")[0]; session.Agent != "my-tool" {
		t.Errorf("got %+v", session)
	}
}

func TestWithNoSmallHookBesideItSkerryInstallsItself(t *testing.T) {
	box := newBox(t)
	box.Succeed("cp", filepath.Join(agenttest.Bin(), "skerry"), "alone")
	box.Start(box.Command(box.Path("alone"), "serve"))
	agenttest.Eventually(t, "Skerry answers", func() bool { return box.Run("skerry", "status").Status == 0 })
	command := box.Command(box.Path(".skerry/bin/skerry-hook"), "--agent", "claude-code")
	command.Stdin = strings.NewReader(event("s", "PermissionRequest", bash("make")))
	hook := box.Start(command)
	box.Succeed("skerry", "allow", box.UntilRequests(1)[0].ID)
	hook.WasTold("allow")
}
