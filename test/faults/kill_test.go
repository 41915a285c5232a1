//go:build linux

package faults_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/setup/config"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

func TestAKillAtAnyMomentLosesNoAcknowledgedEventBreaksNoFileAndHangsNoHook(t *testing.T) {
	box := agenttest.NewBox(t)
	random := soak.Random(1)
	box.Write(".claude/settings.json", `{"model": "mine"}`)
	box.Write(".skerry/config.toml", "machine_name = \"mine\"\n")
	box.Commit("api", "a.txt", "a")
	var mu sync.Mutex
	var acknowledged []string
	for round := range soak.Rounds(8, 200) {
		if round%4 == 0 { // also while it starts, and migrates
			early := box.Start(box.Command("skerry", "serve"))
			time.Sleep(time.Duration(random.IntN(120)) * time.Millisecond)
			early.Stop(syscall.SIGKILL)
		}
		skerry := box.StartSkerry("serve")
		client := box.Dial()
		earlier := len(acknowledged)
		var busy sync.WaitGroup
		for session := range 4 {
			busy.Go(func() {
				for n := 0; ; n++ {
					id := fmt.Sprint("call-", round, "-", session, "-", n)
					event := agenttest.Event(
						fmt.Sprint("s", session),
						[]string{"UserPromptSubmit", "PreToolUse", "PreToolUse"}[n%3],
						agenttest.Bash(id),
						fields{"cwd": box.Path("api"), "tool_use_id": id, "prompt": id},
					)
					if _, err := box.Straight(claude, event); err != nil {
						return
					}
					mu.Lock()
					acknowledged = append(acknowledged, id)
					mu.Unlock()
				}
			})
		}
		for _, actions := range [][]core.Action{
			{core.EditAgent{Agent: claude, Edit: core.QuestionsOn}, core.EditAgent{Agent: claude, Edit: core.Disconnecting}},
			{core.SetSetting{Key: "wait_seconds", Value: "30"}, core.SetSetting{Key: "wait_seconds", Value: "3000"}},
		} {
			busy.Go(func() {
				for n := round; core.Do(t.Context(), client, actions[n%2]) == nil; {
					n++
				}
			})
		}
		if round%2 == 0 { // each query starts a save, so that the kill also comes in the middle of those
			busy.Go(func() {
				for err := error(nil); err == nil; {
					_, err = core.Ask(t.Context(), client, core.History{Limit: 1})
				}
			})
		}
		if round%4 != 3 {
			agenttest.Eventually(t, "an event is acknowledged", func() bool {
				mu.Lock()
				defer mu.Unlock()
				return len(acknowledged) > earlier
			})
		}
		var hooks []*agenttest.Process
		for n := range 3 {
			hooks = append(
				hooks,
				box.Hook(claude, agenttest.Event(fmt.Sprint("asking", n), "PermissionRequest", agenttest.Bash("make"))),
			)
			box.Write("api/a.txt", fmt.Sprint(round, n))
			time.Sleep(time.Duration(random.IntN(80)) * time.Millisecond)
		}
		skerry.Stop(syscall.SIGKILL)
		busy.Wait()
		for _, hook := range hooks {
			hook.WasNeutral()
		}
		if loaded, err := config.Load(box.Path(".skerry/config.toml")); err != nil || loaded.MachineName != "mine" {
			t.Fatalf("in round %d the settings are %q: %v", round, box.Read(".skerry/config.toml"), err)
		}
		if theirs := box.Read(
			".claude/settings.json",
		); !json.Valid([]byte(theirs)) || !strings.Contains(theirs, "mine") ||
			box.Has(".claude.json") && !json.Valid([]byte(box.Read(".claude.json"))) {
			t.Fatalf("in round %d the agent's settings are %q", round, theirs)
		}
	}

	box.StartSkerry("serve")
	if status := box.Status(); len(status.Problems)+len(status.Requests) > 0 {
		t.Errorf("afterwards there are %q and %+v", status.Problems, status.Requests)
	}
	checkIntegrity(box, ".skerry/skerry.db")
	checkIntegrity(box, ".skerry/checkpoints/checkpoints.db")
	stored := queryColumn(
		box,
		".skerry/skerry.db",
		"SELECT coalesce(data ->> '$.call.id', data ->> 'text') AS id FROM events WHERE kind IN ('prompted', 'tool-started') ORDER BY id",
	)
	if once := slices.Compact(slices.Clone(stored)); len(once) != len(stored) {
		t.Errorf("%d events are stored twice", len(stored)-len(once))
	}
	for _, id := range acknowledged {
		if _, found := slices.BinarySearch(stored, id); !found {
			t.Fatalf("%s was acknowledged, and is lost", id)
		}
	}
	t.Logf("%d events were acknowledged", len(acknowledged))
	if len(acknowledged) == 0 {
		t.Error("so nothing was tested")
	}
	checkApproval(box, "afterwards")
}
