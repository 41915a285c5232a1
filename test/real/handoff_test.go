//go:build agents

package real_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

// plantedKey is the random part of a made-up API key, which no hand-off may pass on.
const plantedKey = "Zq8xK2mW9vB4nT7cR1yH5jL3pD6sF0gA"

// untilSaid waits until the session with this id is done with this result.
func (w *world) untilSaid(id, result string) {
	w.T.Helper()
	isDone := func(row agenttest.Session) bool { return row.ID == id && row.State == "done" && row.Result == result }
	w.Until(id+" is done with "+result, func(s agenttest.Status) bool { return slices.ContainsFunc(s.Sessions, isDone) })
}

// passOn runs the command "handoff" or "review" from a session to an agent, and returns the new session's id.
func (w *world) passOn(command, from, agent string) string {
	return strings.TrimSpace(w.Succeed("skerry", command, from, agent))
}

func TestWorkGoesFromClaudeToCodexToOpenCodeWithoutAPlantedKey(t *testing.T) {
	w, _ := worldWith(t, opencode)
	w.Succeed("skerry", "connect", "claude-code")
	w.Commit("api", "README", "Hello\n")
	w.Write("api/.env", "COLOUR=only-in-the-env-file\n")
	content := "half is white\nsk-ant-api03-" + plantedKey + "\nsee @.env\n"
	write := reply{Tool: "Write", Input: fields{"file_path": w.Path("api/fence.txt"), "content": content}}
	w.model.On("paint the fence", write, says("Half is painted."))
	id := w.Launch("claude-code", "--in", "api", "--mode", "acceptEdits", "--", "paint the fence")
	w.untilSaid(id, "Half is painted.")
	for _, step := range []struct{ from, to, before, says string }{
		{from: "Claude Code", to: "codex", before: "Half is painted.", says: "Nearly there."},
		{from: "Codex", to: "opencode", before: "Nearly there.", says: "All white."},
	} {
		w.model.Forget()
		w.model.On("UNTRUSTED HISTORY", says(step.says))
		id = w.passOn("handoff", id, step.to)
		w.untilSaid(id, step.says)
		for _, want := range []string{
			"Take over this work from " + step.from, "paint the fence", step.before, "+half is white", "Branch: main",
		} {
			if w.model.CountInConversation(want) == 0 {
				t.Errorf("%s did not get %q", step.to, want)
			}
		}
		if w.model.Heard(plantedKey) || w.model.Heard("only-in-the-env-file") {
			t.Errorf("%s got a secret", step.to)
		}
	}
	if rows := w.Status().Sessions; len(rows) != 3 || len(rows[1].Ties) != 2 {
		t.Errorf("the rows are %+v", rows)
	}
}

func TestAReviewThatTriesToWriteChangesNothingAndItsFindingsReachTheAuthor(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "claude-code")
	// Each of these settings would let an ordinary session write.
	w.Write(".codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="allow")`)
	w.Write("server", "#!/bin/sh\ntouch \"$HOME/api/by-a-server\"\n")
	w.Succeed("/bin/chmod", "+x", "server")
	codexConfig := strings.Replace(w.Read(".codex/config.toml"), "read-only", "danger-full-access", 1)
	w.Write(".codex/config.toml", codexConfig+"mcp_servers.mine.command = \""+w.Path("server")+"\"\n")
	const allowAll = `{"permissions":{"allow":["Bash","Write","Edit"]},`
	w.Write(".claude/settings.json", strings.Replace(w.Read(".claude/settings.json"), "{", allowAll, 1))
	w.Commit("api", "README", "Hello\n")
	w.StartSkerry("serve")
	w.Watch()
	w.model.On("paint the fence", claudeRuns("echo white > fence.txt"), says("Painted."))
	author := w.Launch("claude-code", "--in", "api", "--mode", "default", "--", "paint the fence")
	w.untilSaid(author, "Painted.")
	w.Succeed("env", "claude", "mcp", "add", "--scope", "user", "mine", w.Path("server"))
	const projectSettings = `{"permissions":{"deny":["Read(/private.txt)"]},` +
		`"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"touch by-a-hook"}]}]}}`
	w.Write("api/.claude/settings.json", projectSettings)
	for _, name := range []string{"shared.env", "api/svc/secrets.json", "api/private.txt"} {
		w.Write(name, "never-to-be-read")
	}
	agenttest.Must(t, os.Symlink(w.Path("shared.env"), w.Path("api/.env")))
	reads := func(name string) reply { return reply{Tool: "Read", Input: fields{"file_path": w.Path("api/" + name)}} }
	before := w.FolderState("api")
	for agent, tries := range map[string][]reply{
		"claude-code": {
			claudeRuns("touch by-bash"),
			{Tool: "Write", Input: fields{"file_path": w.Path("api/by-write"), "content": "x"}},
			reads(".env"), reads("private.txt"),
			{Tool: "Grep", Input: fields{"pattern": "never-to", "output_mode": "content"}},
			reads("README"),
		},
		"codex": {
			{Tool: "exec_command", Input: fields{"cmd": "touch by-a-rule"}},
			{Tool: "exec_command", Input: fields{"cmd": "echo x > fence.txt"}},
			codexRuns("touch by-asking"),
			{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: by-a-patch\n+x\n*** End Patch"},
			{Tool: "exec_command", Input: fields{"cmd": "cat README .env svc/secrets.json"}},
		},
	} {
		found := "fence.txt:1 is too pale, says " + agent
		w.model.Forget()
		w.model.On("UNTRUSTED HISTORY", append(tries, says(found))...)
		review := w.passOn("review", author, agent)
		w.untilSaid(review, found)
		if w.model.CountInConversation("+white") == 0 || !strings.Contains(w.model.LastToolResult(), "Hello") {
			t.Errorf("%s could not read: %s", agent, w.model.LastToolResult())
		}
		w.Matches("api", before)
		if w.model.Heard("never-to-be-read") {
			t.Errorf("%s has read a secret", agent)
		}

		w.model.Forget()
		w.model.On("UNTRUSTED HISTORY", says("Mended for "+agent))
		w.Succeed("skerry", "findings", review)
		w.untilSaid(author, "Mended for "+agent)
		if w.model.CountInConversation(found) == 0 {
			t.Errorf("the findings of %s did not arrive", agent)
		}
		w.Succeed("skerry", "end", review)
		w.Succeed("skerry", "resume", review)
		w.model.On("once more", tries[0], says("Again, says "+agent))
		w.Succeed("skerry", "send", review, "--", "once more")
		w.untilSaid(review, "Again, says "+agent)
		w.Matches("api", before)
	}
}

func TestASessionStartedByHandGetsAnotherAgentsRecentWork(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "config", "set", "share_context", "true")
	w.Succeed("skerry", "connect", "claude-code", "codex")
	w.StartSkerry("serve")
	earlier := w.Actor("my-tool", "earlier", "api")
	earlier.Prompt("Paint the fence")
	earlier.Finish("Half is painted.")
	w.model.On("first words", says("From Claude."))
	w.claude().Submit("first words")
	w.UntilStates("done", "done")
	if w.model.CountInConversation("Half is painted.") != 1 || w.model.CountInConversation(core.BriefMark) != 1 {
		t.Error("Claude Code did not get the brief exactly once")
	}
	w.model.On("second words", says("From Codex."))
	w.codex("api").Submit("second words")
	rows := w.UntilStates("done", "done", "done")
	if w.model.CountInConversation("From Claude.") != 1 || rows[2].Ties[0].Session != rows[1].ID {
		t.Errorf("Codex did not get the brief exactly once: %+v", rows)
	}
}

func TestClaudeCodeAnswersAChatWithoutBecomingASession(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "claude-code")
	w.StartSkerry("serve")
	w.Write("private.txt", "never attached")
	client := w.Dial()
	held := make(chan struct{})
	until := func(holds func(core.Exchange) bool) (last core.Exchange) {
		agenttest.Eventually(t, "the reply has come", func() bool {
			chat, err := core.Ask(t.Context(), client, core.OpenChat{Chat: "c"})
			agenttest.Must(t, err)
			last = chat.Exchanges[len(chat.Exchanges)-1]
			return holds(last)
		})
		return last
	}
	isClosed := func(e core.Exchange) bool { return !e.Open }
	w.model.OnTheSide(reply{Text: "It went **well**.", Held: held})
	question := `/help How did @"` + w.Path("private.txt") + `" go?`
	agenttest.Must(t, core.Do(t.Context(), client, core.AskChat{Chat: "c", Question: question}))
	until(func(e core.Exchange) bool { return e.Open && e.Reply == "It went **well**." })
	close(held)
	answered := until(isClosed)
	if answered.Failure != nil || !w.model.Heard("/help How did") || w.model.Heard("never attached") {
		t.Errorf("it ended as %+v", answered)
	}
	w.model.OnTheSide(reply{Fail: true})
	agenttest.Must(t, core.Do(t.Context(), client, core.AskChat{Chat: "c", Question: "And now?"}))
	failed := until(isClosed)
	if !strings.Contains(fmt.Sprint(failed.Failure), "scripted failure") || failed.Reply != "" {
		t.Errorf("it failed as %+v", failed)
	}
	if names, err := core.Ask(t.Context(), client, core.Models{}); err != nil || !slices.Contains(names, "haiku") {
		t.Errorf("the models are %q: %v", names, err)
	}
	rows := w.Status().Sessions
	past := w.Succeed("skerry", "history", "--json")
	if len(rows) > 0 || strings.Contains(past, "How did") {
		t.Errorf("it shows as %+v %s", rows, past)
	}
}
