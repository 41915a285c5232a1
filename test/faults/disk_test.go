//go:build linux

package faults_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

// fillDisk takes all the room that is left on a box's own disk.
func fillDisk(box *agenttest.Box) {
	box.T.Helper()
	if err := os.WriteFile(box.Path("filler"), make([]byte, 16<<20), 0o600); err == nil {
		box.T.Fatal("the disk is not full")
	}
}

func TestAStartOnAFullDiskSaysSoAndRecoversByItself(t *testing.T) {
	t.Parallel()
	// The cases differ in how the previous run ended. A run that is killed leaves its last event in the journal.
	for name, lastEnd := range map[string]os.Signal{"new": nil, "stopped": syscall.SIGTERM, "killed": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := newBoxOnOwnDisk(t)
			want := []string{"while full", "afterwards"}
			if lastEnd != nil {
				skerry := box.StartSkerry("serve")
				box.Tell(claude, agenttest.Event("api", "UserPromptSubmit", fields{"prompt": "before"}))
				skerry.Stop(lastEnd)
				want = slices.Insert(want, 0, "before")
			} else {
				box.Succeed("skerry", "connect", claude)
			}
			box.Write(".skerry/bin/skerry-hook", "an older version")
			fillDisk(box)

			skerry := box.StartSkerry("serve")
			box.Tell(claude, agenttest.Event("api", "UserPromptSubmit", fields{"prompt": "while full"}))
			checkApproval(box, "api")
			for _, said := range []string{fmt.Sprint(box.Status().Problems), box.Run("skerry", "doctor").Out} {
				if !strings.Contains(said, "disk is full") || strings.Contains(said, "damaged") {
					t.Errorf("it says %s", said)
				}
			}

			agenttest.Must(t, os.Remove(box.Path("filler")))
			box.Until("it has recovered", func(s agenttest.Status) bool { return len(s.Problems) == 0 })
			skerry.Stop(syscall.SIGTERM)
			box.StartSkerry("serve")
			box.Tell(claude, agenttest.Event("api", "UserPromptSubmit", fields{"prompt": "afterwards"}))
			prompts := querySaved(box, "SELECT data ->> 'text' FROM events WHERE kind = 'prompted' ORDER BY seq")
			if sessions := box.Status().Sessions; !slices.Equal(prompts, want) || len(sessions) != 1 {
				t.Errorf("the log has %q, and the sessions are %+v", prompts, sessions)
			}
		})
	}
}
