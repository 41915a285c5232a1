//go:build linux

package faults_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"skerry/platform/files"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// newBoxOnOwnDisk returns a box whose home is a small file system, which only these tests' mount namespace sees.
func newBoxOnOwnDisk(t *testing.T) *agenttest.Box {
	box := agenttest.NewBox(t)
	agenttest.Must(t, syscall.Mount("none", box.Home, "tmpfs", 0, "size=16m,mode=700"))
	t.Cleanup(func() { _ = syscall.Unmount(box.Home, syscall.MNT_DETACH) })
	return box
}

func TestOnAFullDiskApprovalsGoOnNoFileIsCutShortAndSavingResumes(t *testing.T) {
	t.Parallel()
	const theirs = `{"model": "mine"}`
	box := newBoxOnOwnDisk(t)
	box.Write(".claude/settings.json", theirs)
	box.Succeed("skerry", "rule", "add", "deny", "rm *")
	skerry := box.StartSkerry("serve")
	box.Tell(claude, agenttest.Event("ended", "SessionStart"))
	before := box.Read(".skerry/config.toml")
	fillDisk(box)

	checkApproval(box, "api")
	box.Hook(claude, agenttest.Event("api", "PermissionRequest", agenttest.Bash("rm x"))).WasTold("deny")
	box.Tell(claude, agenttest.Event("ended", "SessionEnd"))
	box.Until("Skerry says that it cannot save", func(s agenttest.Status) bool {
		return strings.Contains(fmt.Sprint(s.Problems), "full")
	})
	for _, args := range [][]string{{"connect", claude}, {"config", "set", "theme", "dark"}} {
		if result := box.Run("skerry", args...); result.Status == 0 || !strings.Contains(result.Err, "no space") {
			t.Errorf("%q gives %+v", args, result)
		}
	}
	if box.Read(".claude/settings.json") != theirs || box.Read(".skerry/config.toml") != before {
		t.Error("a file has changed")
	}

	agenttest.Must(t, os.Remove(box.Path("filler")))
	box.Tell(claude, agenttest.Event("api", "UserPromptSubmit", fields{"prompt": "room again"}))
	box.Until("it saves again", func(s agenttest.Status) bool { return len(s.Problems) == 0 })
	skerry.Stop(syscall.SIGKILL)
	checkIntegrity(box, ".skerry/skerry.db")
	skerry = box.StartSkerry("serve")
	live := querySaved(box, "SELECT data ->> 'title' FROM sessions WHERE live")
	if !slices.Equal(live, []string{"room again"}) {
		t.Errorf("the live sessions are %q", live)
	}
	skerry.Stop(syscall.SIGKILL)

	_ = os.WriteFile(box.Path("filler"), make([]byte, 16<<20), 0o600)
	box.StartSkerry("serve")
	checkApproval(box, "started on a full disk")
}

func TestInAReadOnlyHomeSkerrySaysWhyItCannotStartAndAgentsGoOn(t *testing.T) {
	box := newBoxOnOwnDisk(t)
	box.Succeed("skerry", "connect", claude)
	box.StartSkerry("serve").Stop(syscall.SIGKILL)
	agenttest.Must(t, syscall.Mount("", box.Home, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	for _, args := range [][]string{
		{"serve"},
		{"connect", "codex"},
		{"disconnect", claude},
		{"rule", "add", "allow", "ls"},
	} {
		result := box.Run("skerry", args...)
		saysWhyInOneLine := strings.Count(result.Err, "\n") == 1 && strings.Contains(result.Err, "read-only")
		if result.Status != 1 || !saysWhyInOneLine {
			t.Errorf("%q gives %+v", args, result)
		}
	}
	askToRunMake(box, "api").WasNeutral()
	if health := box.Health(claude); health != "unheard" {
		t.Errorf("doctor says %q", health)
	}
}

// Stopping every process imitates the sleep of a system whose clocks keep running, which is the harder case.
func TestAfterSleepEachRequestIsStillAnswerableOrHasGoneBackToItsAgent(t *testing.T) {
	t.Parallel()
	box := agenttest.NewBox(t)
	random := soak.Random(1)
	skerry := box.StartSkerry("serve")
	for range soak.Rounds(1, 10) {
		sleepers := []*agenttest.Process{skerry}
		for n := range 4 {
			sleepers = append(sleepers, askToRunMake(box, fmt.Sprint("s", n)))
		}
		box.UntilRequests(4)
		for _, p := range sleepers {
			agenttest.Must(t, p.Signal(syscall.SIGSTOP))
		}
		time.Sleep(4500 * time.Millisecond)
		for _, n := range random.Perm(len(sleepers)) {
			agenttest.Must(t, sleepers[n].Signal(syscall.SIGCONT))
			time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
		}
		time.Sleep(time.Second)
		var waiting []*agenttest.Process
		for _, hook := range sleepers[1:] {
			if hook.Ended() {
				hook.WasNeutral()
			} else {
				waiting = append(waiting, hook)
			}
		}
		for _, request := range box.UntilRequests(len(waiting)) {
			box.Succeed("skerry", "deny", request.ID)
		}
		for _, hook := range waiting {
			hook.WasTold("deny")
		}
		checkApproval(box, "awake")
	}
}

func TestWhenTmuxDiesItsSessionsEndAndTheNextOneStarts(t *testing.T) {
	t.Parallel()
	box := agenttest.NewBox(t)
	box.Script("tool", "echo ready; cat")
	box.Write(".skerry/config.toml", "[programs]\ntool = \"tool\"\n")
	box.StartSkerry("serve")
	for range soak.Rounds(2, 20) {
		box.Launch("tool")
		box.SkerryTerminalShows("ready")
		var server int
		_, _ = fmt.Sscan(box.SkerryTmux("display-message", "-p", "#{pid}"), &server)
		if server <= 1 {
			t.Fatal("there is no server")
		}
		agenttest.Must(t, syscall.Kill(server, syscall.SIGKILL))
		isRunning := func(session agenttest.Session) bool { return session.State != "ended" && session.State != "failed" }
		box.Until("nothing seems to run", func(s agenttest.Status) bool {
			return !slices.ContainsFunc(s.Sessions, isRunning)
		})
	}
}

func TestOfSeveralSkerrysThatStartTogetherOneRuns(t *testing.T) {
	for range soak.Rounds(2, 30) {
		box := agenttest.NewBox(t)
		var all []*agenttest.Process
		for range 4 {
			all = append(all, box.Start(box.Command("skerry", "serve")))
		}
		agenttest.Eventually(t, "one is left", func() bool {
			all = slices.DeleteFunc(all, func(p *agenttest.Process) bool {
				ended := p.Ended()
				if ended && !strings.Contains(p.Wait().Err, "already running") {
					t.Fatalf("one ends with %+v", p.Wait())
				}
				return ended
			})
			return len(all) == 1 && box.Run("skerry", "status").Status == 0
		})
		checkApproval(box, "api")
		if result := all[0].Stop(syscall.SIGTERM); result.Status != 0 || result.Err != "" {
			t.Fatalf("it ends with %+v", result)
		}
	}
}

// The agent shares no lock with Skerry, and adds one key at each write. None of its keys may be lost.
func TestAnAgentThatRewritesItsSettingsWhileSkerryConnectsLosesNothing(t *testing.T) {
	t.Parallel()
	box := agenttest.NewBox(t)
	path := box.Path(".claude/settings.json")
	box.Write(".claude/settings.json", "{}")
	done := make(chan struct{})
	written := 0
	var agent sync.WaitGroup
	agent.Go(func() {
		random := soak.Random(1)
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Duration(20+random.IntN(30)) * time.Millisecond):
			}
			var settings fields
			data, _ := os.ReadFile(path)
			if err := json.Unmarshal(data, &settings); err != nil {
				t.Errorf("the agent reads %q", data)
				return
			}
			settings[fmt.Sprint("key", written)] = true
			data, _ = json.Marshal(settings)
			_ = files.Put(path, data, 0o600)
			written++
		}
	})
	for n := range soak.Rounds(30, 600) {
		command := "connect"
		if n%2 == 1 {
			command = "disconnect"
		}
		result := box.Run("skerry", command, claude)
		if result.Status != 0 && !strings.Contains(result.Err, "kept changing") {
			t.Errorf("%s gives %+v", command, result)
		}
	}
	close(done)
	agent.Wait()
	if kept := strings.Count(box.Read(".claude/settings.json"), `"key`); kept != written || written == 0 {
		t.Errorf("%d of the agent's %d changes are left", kept, written)
	}
}
