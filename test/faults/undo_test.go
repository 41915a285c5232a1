//go:build linux

package faults_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
	"skerry/test/soak"
)

func TestATurnOnAFullDiskIsShownAsAGapAndLastRefusesAlsoAfterARestart(t *testing.T) {
	box := agenttest.NewBox(t)
	folder := box.Path(".skerry/checkpoints")
	agenttest.Must(t, os.MkdirAll(folder, 0o700))
	agenttest.Must(t, syscall.Mount("none", folder, "tmpfs", 0, "size=4m,mode=700"))
	t.Cleanup(func() { _ = syscall.Unmount(folder, syscall.MNT_DETACH) })
	box.Commit("api", "a", "0\n", "b", "0\n")
	skerry := box.StartSkerry("serve")
	agent := box.Actor(claude, "s", "api")
	agent.Turn("echo 1 > a")
	id := box.Status().Sessions[0].ID
	box.Succeed("skerry", "changes", id)

	if os.WriteFile(folder+"/filler", make([]byte, 4<<20), 0o600) == nil {
		t.Fatal("the disk is not full")
	}
	agent.Turn("echo 2 > b")
	refuses := func(when string) {
		result := box.Run("skerry", "restore", id, "--last")
		if result.Status == 0 || !strings.Contains(result.Err, "turn 2 could not be stored") ||
			!strings.Contains(result.Err, "--turn 1") {
			t.Errorf("%s it gives %+v", when, result)
		}
	}
	refuses("on the full disk")
	skerry.Stop(syscall.SIGKILL)
	agenttest.Must(t, os.Remove(folder+"/filler"))
	box.StartSkerry("serve")
	refuses("with room again")
	listed := box.Succeed("skerry", "changes", id)
	if !strings.Contains(listed, "turn 2 could not be stored") || box.Read("api/a") != "1\n" {
		t.Errorf("the changes are:\n%s", listed)
	}
}

func TestARestoreThatIsKilledShowsWhatIsLeftAndCanBeFinishedAndTakenBack(t *testing.T) {
	box := agenttest.NewBox(t)
	count := soak.Rounds(400, 6000)
	name := func(n int) string { return fmt.Sprintf("api/%05d", n) }
	box.Commit("api")
	for n := range count {
		box.Write(name(n), "old")
	}
	before := box.FolderState("api")
	skerry := box.StartSkerry("serve")
	agent := box.Actor(claude, "s", "api")
	agent.Turn("true") // the checkpoint of this first turn may be late
	id := box.Status().Sessions[0].ID
	agenttest.Eventually(t, "the project has been read", func() bool {
		return !strings.Contains(box.Succeed("skerry", "changes", id, "--json"), `"open"`)
	})
	agent.Turn("for f in *; do echo new > $f; done")
	after := box.FolderState("api")

	restore := box.Start(box.Command("skerry", "restore", id, "--last", "--force"))
	for box.Read(name(0)) != "old" && !restore.Ended() {
		runtime.Gosched() // a longer pause could miss the whole restore
	}
	skerry.Stop(syscall.SIGKILL)
	if result := restore.Wait(); result.Status == 0 {
		t.Fatalf("it gives %+v", result)
	}

	box.StartSkerry("serve")
	listed := box.Succeed("skerry", "changes", id)
	left := 0
	for path, state := range box.FolderState("api") {
		if state == after[path] {
			left++
		} else if state != before[path] {
			t.Errorf("%s is %q", path, state)
		}
	}
	countsWhatIsLeft := strings.Contains(listed, fmt.Sprintf("Files left: %d.", left))
	listsWhatIsLeft := strings.Count(listed, "Edited") == left
	if !countsWhatIsLeft || !listsWhatIsLeft || !strings.Contains(listed, "--finish") {
		t.Errorf("with %d files left, the changes end with:\n%s", left, listed[max(len(listed)-400, 0):])
	}
	box.Succeed("skerry", "restore", id, "--finish")
	box.Matches("api", before)
	box.Succeed("skerry", "restore", id, "--undo")
	box.Matches("api", after)
}
