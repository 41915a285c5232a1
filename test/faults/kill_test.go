//go:build linux

package faults_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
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

// A killTest keeps Skerry busy, kills it, and remembers which events it had acknowledged.
type killTest struct {
	*agenttest.Box
	random *rand.Rand

	mu           sync.Mutex
	acknowledged []string // the ids of the events
}

func TestAKillAtAnyMomentLosesNoAcknowledgedEventBreaksNoFileAndHangsNoHook(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Write(".claude/settings.json", `{"model": "mine"}`)
	box.Write(".skerry/config.toml", "machine_name = \"mine\"\n")
	box.Commit("api", "a.txt", "a")
	k := &killTest{Box: box, random: soak.Random(1)}
	for round := range soak.Rounds(8, 200) {
		if round%4 == 0 {
			k.killWhileStarting()
		}
		k.killWhileBusy(round)
		k.checkSettingsFiles(round)
	}

	box.StartSkerry("serve")
	if status := box.Status(); len(status.Problems)+len(status.Requests) > 0 {
		t.Errorf("afterwards there are %q and %+v", status.Problems, status.Requests)
	}
	checkIntegrity(box, ".skerry/skerry.db")
	checkIntegrity(box, ".skerry/checkpoints/checkpoints.db")
	k.checkEachEventIsStoredOnce()
	checkApproval(box, "afterwards")
}

// killWhileStarting kills Skerry while it starts or migrates its database.
func (k *killTest) killWhileStarting() {
	skerry := k.Start(k.Command("skerry", "serve"))
	time.Sleep(time.Duration(k.random.IntN(120)) * time.Millisecond)
	skerry.Stop(syscall.SIGKILL)
}

// killWhileBusy kills Skerry while it takes events, rewrites settings files and holds requests.
func (k *killTest) killWhileBusy(round int) {
	ctx := k.T.Context()
	skerry := k.StartSkerry("serve")
	client := k.Dial()
	earlier := k.countAcknowledged()
	var busy sync.WaitGroup
	for session := range 4 {
		busy.Go(func() { k.keepSendingEvents(round, session) })
	}
	for _, actions := range [][]core.Action{
		{core.EditAgent{Agent: claude, Edit: core.QuestionsOn}, core.EditAgent{Agent: claude, Edit: core.Disconnecting}},
		{core.SetSetting{Key: "wait_seconds", Value: "30"}, core.SetSetting{Key: "wait_seconds", Value: "3000"}},
	} {
		busy.Go(func() { keepDoing(ctx, client, actions, round) })
	}
	if round%2 == 0 { // each query starts a save, so the kill can also come in the middle of a save
		busy.Go(func() { keepQuerying(ctx, client) })
	}
	if round%4 != 3 {
		agenttest.Eventually(k.T, "an event is acknowledged", func() bool { return k.countAcknowledged() > earlier })
	}
	var hooks []*agenttest.Process
	for n := range 3 {
		hooks = append(hooks, askToRunMake(k.Box, fmt.Sprint("asking", n)))
		k.Write("api/a.txt", fmt.Sprint(round, n))
		time.Sleep(time.Duration(k.random.IntN(80)) * time.Millisecond)
	}
	skerry.Stop(syscall.SIGKILL)
	busy.Wait()
	for _, hook := range hooks {
		hook.WasNeutral()
	}
}

// keepSendingEvents sends a session's prompts and tool calls until a call fails.
func (k *killTest) keepSendingEvents(round, session int) {
	names := []string{"UserPromptSubmit", "PreToolUse", "PreToolUse"}
	for n := 0; ; n++ {
		id := fmt.Sprint("call-", round, "-", session, "-", n)
		details := fields{"cwd": k.Path("api"), "tool_use_id": id, "prompt": id}
		event := agenttest.Event(fmt.Sprint("s", session), names[n%len(names)], agenttest.Bash(id), details)
		if _, err := k.CallDirectly(claude, event); err != nil {
			return
		}
		k.mu.Lock()
		k.acknowledged = append(k.acknowledged, id)
		k.mu.Unlock()
	}
}

func (k *killTest) countAcknowledged() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.acknowledged)
}

// keepDoing sends the actions in turn until one fails. The number first chooses where it begins.
func keepDoing(ctx context.Context, client core.Client, actions []core.Action, first int) {
	for n := first; ; n++ {
		if err := core.Do(ctx, client, actions[n%len(actions)]); err != nil {
			return
		}
	}
}

// keepQuerying asks for the history until a query fails.
func keepQuerying(ctx context.Context, client core.Client) {
	for {
		if _, err := core.Ask(ctx, client, core.History{Limit: 1}); err != nil {
			return
		}
	}
}

// checkSettingsFiles checks that Skerry's and the agent's settings are valid, and still have the user's own values.
func (k *killTest) checkSettingsFiles(round int) {
	if loaded, err := config.Load(k.Path(".skerry/config.toml")); err != nil || loaded.MachineName != "mine" {
		k.T.Fatalf("in round %d the settings are %q: %v", round, k.Read(".skerry/config.toml"), err)
	}
	settings := k.Read(".claude/settings.json")
	settingsAreWhole := json.Valid([]byte(settings)) && strings.Contains(settings, "mine")
	stateIsBroken := k.Has(".claude.json") && !json.Valid([]byte(k.Read(".claude.json")))
	if !settingsAreWhole || stateIsBroken {
		k.T.Fatalf("in round %d the agent's settings are %q", round, settings)
	}
}

func (k *killTest) checkEachEventIsStoredOnce() {
	const query = `SELECT coalesce(data ->> '$.call.id', data ->> 'text') AS id FROM events
		WHERE kind IN ('prompted', 'tool-started') ORDER BY id`
	stored := queryColumn(k.Box, ".skerry/skerry.db", query)
	if distinct := slices.Compact(slices.Clone(stored)); len(distinct) != len(stored) {
		k.T.Errorf("%d events are stored twice", len(stored)-len(distinct))
	}
	for _, id := range k.acknowledged {
		if _, found := slices.BinarySearch(stored, id); !found {
			k.T.Fatalf("%s was acknowledged, and is lost", id)
		}
	}
	k.T.Logf("%d events were acknowledged", len(k.acknowledged))
	if len(k.acknowledged) == 0 {
		k.T.Error("no event was acknowledged, so nothing was tested")
	}
}
