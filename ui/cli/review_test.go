package cli_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"skerry/test/agenttest"
)

func TestChangesAreListedPreviewedRestoredForcedAndTakenBack(t *testing.T) {
	box, _ := serving(t)
	box.Commit("api", "src/a.go", "one\n", "b\x1b[2J", "one\n")
	box.Actor("claude-code", "s", "api").Turn("echo two >> src/a.go; echo two | tee -a b*")
	id := box.Status().Sessions[0].ID[:6]
	listed := box.Succeed("skerry", "changes", id, "--diff")
	contains(t, listed, "src/a.go", "+1 −0", "│ +two", "Turn 1 · Do some work", "b‹U+001B›[2J")
	contains(t, box.Succeed("skerry", "changes", id, "--git", "--json"), `"path":"src/a.go"`)
	fails(t, box.Run("skerry", "restore", id), "Name a file")
	fails(t, box.Run("skerry", "restore", id, "nope"), "not among these changes")

	box.Append("api/src/a.go", "by hand\n")
	after := box.FolderState("api")
	contains(t, box.Succeed("skerry", "restore", id, "--turn", "1", "--dry-run"), "Put back")
	fails(t, box.Run("skerry", "restore", id, "src/a.go"), "--force")
	box.Matches("api", after)
	box.Succeed("skerry", "restore", id, "api/src/a.go", "--force")
	if box.Read("api/src/a.go") != "one\n" {
		t.Error("it was not restored")
	}
	box.Succeed("skerry", "restore", id, "--undo")
	box.Matches("api", after)
}

func TestThePastIsListedSearchedAndSummedUpAsText(t *testing.T) {
	box := newBox(t)
	then := time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)
	box.Env = append(box.Env, "TZ=UTC")
	prompt := agenttest.Prompted(then, "Fix ![x](http://x) \x1b[31mlogin")
	reply := agenttest.Replied(then.Add(time.Minute), "Fixed <b>it</b>")
	box.Write(agenttest.Transcript("old"), prompt+reply)
	box.StartSkerry("serve")
	agenttest.Eventually(t, "it is imported", func() bool {
		return strings.Contains(box.Succeed("skerry", "history"), "1 Mar 2024")
	})
	day := box.Succeed("skerry", "today", "2024-03-01")
	contains(t, day, "# Friday, 1 March 2024", "1 finished task", `12:01 **api** Fix \!\[x\]`, `\<b\>`)
	all := day + box.Succeed("skerry", "history") + box.Succeed("skerry", "search", "LOGIN")
	if strings.Contains(all, "\x1b") || strings.Count(all, "U+001B") < 4 {
		t.Errorf("an escape code got through, or a line is missing:\n%s", all)
	}
	contains(t, box.Succeed("skerry", "today"), "No agent worked")
	contains(t, box.Succeed("skerry", "search", "--json", "nothing"), `{"hits":[]}`)
	fails(t, box.Run("skerry", "today", "yesterday"), "YEAR-MONTH-DAY")
}

func TestAMessageIsSentRewordedAndTakenBack(t *testing.T) {
	box, _ := serving(t)
	agent := box.Actor("codex", "s", "api")
	agent.Prompt("Work")
	id := box.Status().Sessions[0].ID
	send := func(words ...string) string {
		args := append([]string{"send", id, "--json", "--"}, words...)
		out := box.Succeed("skerry", args...)
		var sent struct{ ID string }
		agenttest.Must(t, json.Unmarshal([]byte(out), &sent))
		return sent.ID
	}
	box.Succeed("skerry", "send", id, "--cancel", send("never", "mind"))
	box.Succeed("skerry", "send", id, "--replace", send("draft"), "--", "--final", "$(words)")
	contains(t, box.Succeed("skerry", "status"), "--final $(words) · Queued")
	if got := agent.Finish("Done."); got != `{"decision":"block","reason":"--final $(words)"}`+"\n" {
		t.Errorf("the hook said %s", got)
	}
	contains(t, box.Succeed("skerry", "status"), "unconfirmed")
	fails(t, box.Run("skerry", "give", id, "missing"), box.Path("missing"))
}
