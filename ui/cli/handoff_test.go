package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

const planted = "Zq8xK2mW9vB4nT7cR1yH5jL3pD6sF0gA"

// worked has another tool do a turn that touches secrets, and returns that tool and its session's id.
func worked(box *agenttest.Box) (*agenttest.Actor, string) {
	author := box.Actor("my-tool", "author", "api")
	author.Prompt("Add a greeting, with the key sk-ant-api03-" + planted)
	author.Write("hello.go", "package hello // Good morning\n")
	author.Write(".env", "COLOUR=red\nSHADE=only-in-the-env-file\nDB_PASSWORD=shapeless\n")
	commands := []string{"cat .env", "grep -rn -A1 COLOUR .", "git add -N . && git diff", "cd . && env | tail -30"}
	for _, line := range commands {
		author.Run(line)
	}
	author.Run("echo connect with shapeless; echo 2 tests fail >&2; exit 1")
	author.Finish("The greeting is half done.")
	return author, box.UntilStates("done")[0].ID
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.3000s", part, text)
		}
	}
}

func graphOf(box *agenttest.Box, args ...string) (nodes []core.Node, kinds []string) {
	for line := range strings.Lines(box.Succeed("skerry", append([]string{"graph"}, args...)...)) {
		var node core.Node
		agenttest.Must(box.T, json.Unmarshal([]byte(line), &node))
		nodes = append(nodes, node)
		kinds = append(kinds, node.Agent+" "+string(node.Kind))
	}
	return nodes, kinds
}

func TestAHandOffDeliversTheWorkWithoutItsSecretsAndTiesTheSessions(t *testing.T) {
	box, _ := withClaude(t)
	author, from := worked(box)
	author.Prompt("Never touch billing")
	author.Run("echo committed-line > new && git add new && git -c user.name=a -c user.email=a@b commit -qm New new")
	author.Finish("The greeting is half done.")
	box.Write("api/a", "changed by the user\n")
	to := strings.TrimSpace(box.Succeed("skerry", "handoff", from[:6], "claude-code"))
	got := box.Read("args")
	contains(t, got,
		"Take over this work",
		core.BriefMark,
		"Add a greeting",
		"half done",
		"2 tests fail",
		"Branch: main",
		"+package hello // Good morning",
		"+changed by the user",
		"+committed-line",
		".env, a secret file",
	)
	lacks(t, got, planted, "only-in-the-env-file", "shapeless", "TMUX_TMPDIR")
	rows := box.Status().Sessions
	if len(rows) != 2 {
		t.Fatalf("the rows are %+v", rows)
	}
	handedOff := []core.Relation{{Kind: core.HandedOff, Session: to, Label: "Claude Code"}}
	if !slices.Equal(rows[0].Ties, handedOff) || rows[1].Ties[0].Session != from || rows[1].Cwd != box.Path("api") {
		t.Errorf("the rows are %+v", rows)
	}
	_, kinds := graphOf(box, "--repo", "api")
	want := []string{"my-tool prompted", "my-tool turn-done", "my-tool handed-off", "claude-code took-over"}
	if !slices.Equal(kinds[2:], want) {
		t.Errorf("the graph has %q", kinds)
	}
	next := box.Succeed("skerry", "handoff", to, "codex", "--print")
	keepsTask := strings.Contains(next, "=== Task ===\nAdd a greeting")
	keepsPrompt := strings.Contains(next, "earlier agents ===\n- Never touch billing\n\n===")
	if !keepsTask || !keepsPrompt || strings.Contains(next, "Take over") {
		t.Errorf("passed on again, it reads:\n%s", next)
	}
}

func TestAnEditedBriefIsSentMaskedAndBadOnesAreRefused(t *testing.T) {
	box, _ := withClaude(t)
	_, from := worked(box)
	box.Write("brief", "\ufeffOnly this.\r\nTOKEN="+planted+"\r\n")
	box.Succeed("skerry", "handoff", from, "claude-code", "--brief", "brief")
	contains(t, box.Read("args"), "]\nOnly this.\nTOKEN=[masked]\n")
	lacks(t, box.Read("args"), "greeting\n", "half done")
	for text, cause := range map[string]string{"": "is empty", strings.Repeat("long ", 9000): "Shorten it"} {
		box.Write("brief", text)
		fails(t, box.Run("skerry", "handoff", from, "claude-code", "--brief", "brief"), cause)
	}
	fails(t, box.Run("skerry", "handoff", from, "codex"), "Codex")
	fails(t, box.Run("skerry", "handoff", "nobody", "claude-code"), "nobody")
	fails(t, box.Run("skerry", "review", from, "opencode"), "no way to keep OpenCode from writing")
	fails(t, box.Run("skerry", "findings", from), "not a review")
}

func TestAHugeDiffIsLeftOutByNameAndTheRestStays(t *testing.T) {
	box, _ := withClaude(t)
	box.Commit("api", "tracked.log", "x\n", "medium.txt", "x\n")
	_, from := worked(box)
	box.Write("api/tracked.log", strings.Repeat("a line of a log\n", 100<<20/16))
	box.Write("api/medium.txt", strings.Repeat("a medium line\n", 50_000))
	agenttest.Must(t, os.Symlink(".env", box.Path("api/link")))
	got := box.Succeed("skerry", "handoff", from, "claude-code", "--print")
	contains(t, got, "Good morning", "the diff of tracked.log: binary, too large", "the middle of the diff of medium.txt")
	lacks(t, got, "only-in-the-env-file")
	if len(got) > 24_001 {
		t.Errorf("it has %d bytes", len(got))
	}
}

func TestAReviewGetsTheSessionsOwnChangesAndItsFindingsGoBack(t *testing.T) {
	box, _ := withClaude(t)
	author := box.Actor("claude-code", "author", "api")
	author.Turn("true")
	from := box.UntilStates("done")[0].ID
	fails(t, box.Run("skerry", "review", from, "claude-code"), "nothing to review")
	box.Write("api/mine", "the user's own")
	author.Turn("echo committed-line > new && git add new && git -c user.name=a -c user.email=a@b commit -qm New")
	review := strings.TrimSpace(box.Succeed("skerry", "review", from, "claude-code"))
	contains(t, box.Read("args"), "--tools=Read,Grep,Glob", "dontAsk", "Review these changes", "+committed-line")
	lacks(t, box.Read("args"), "the user's own", "--remote-control")
	fails(t, box.Run("skerry", "findings", review), "no findings yet")

	reviewer := box.Actor("claude-code", argsOf(box)[1], "api")
	reviewer.Prompt("Review")
	reviewer.Finish("new:1 lacks a test.")
	author.Prompt("Go on")
	box.Succeed("skerry", "findings", review)
	box.Succeed("skerry", "findings", review)
	if outbox := box.Status().Outbox; len(outbox) != 1 {
		t.Errorf("after a second try, the outbox has %+v", outbox)
	}
	contains(t, author.Finish("Done."), "A review of your changes by Claude Code", "new:1 lacks a test.", core.BriefMark)

	reviewer.Prompt("More")
	reviewer.Finish(strings.Repeat("A finding. ", 500) + "The middle one. " + strings.Repeat("A finding. ", 500))
	box.Succeed("skerry", "findings", review)
	contains(t, author.Finish("Done again."), "findings.md")
	outbox := box.Status().Outbox
	file := slices.IndexFunc(outbox, func(item core.OutboxItem) bool { return item.Kind == core.OutboxFile })
	contains(t, box.Succeed("cat", outbox[file].Path), "The middle one.")
}

func TestWorktreesAndSubfoldersAreOneProjectInTheGraph(t *testing.T) {
	box, _ := serving(t)
	box.Commit("api", "sub/a", "1")
	box.Commit("web")
	box.Git("api", "worktree", "add", "-q", "../side")
	before := box.FolderState("api")
	for n, folder := range []string{"api/sub", "side", "web"} {
		box.Actor(fmt.Sprint("tool", n), "s", folder).Turn("true", "false")
	}
	want := []string{"tool0 prompted", "tool0 turn-done", "tool1 prompted", "tool1 turn-done"}
	for _, folder := range []string{"api", "api/sub", "side"} {
		nodes, kinds := graphOf(box, "--repo", folder)
		if !slices.Equal(kinds, want) {
			t.Fatalf("%s has %+v", folder, nodes)
		}
		inWorktree := nodes[2].Project == box.Path("api") && nodes[2].Worktree == box.Path("side")
		if !inWorktree || nodes[0].Tools.Calls != 2 || nodes[0].Tools.Failed != 1 {
			t.Errorf("%s has %+v", folder, nodes)
		}
	}
	box.Git("api", "worktree", "remove", "../side")
	if _, kinds := graphOf(box, "--repo", "api"); !slices.Equal(kinds, want) {
		t.Errorf("without its worktree it has %q", kinds)
	}
	if all, _ := graphOf(box); len(all) != 6 {
		t.Errorf("all projects have %+v", all)
	}
	fails(t, box.Run("skerry", "graph", "--repo", "nowhere"), "nowhere")
	box.Matches("api", before)
}

func TestContextIsSharedOnlyAfterAYesAndOnlyFromAnotherAgentInThatCheckout(t *testing.T) {
	box, _ := withClaude(t)
	box.Git("api", "worktree", "add", "-q", "../side")
	worked(box)
	start := func(native, folder, source string) string {
		return box.Actor("claude-code", native, folder).Send("SessionStart", fields{"source": source})
	}
	if got := start("first", "api", "startup"); got != "" {
		t.Fatalf("without a yes it got %s", got)
	}
	contains(t, box.Succeed("skerry", "status"), "skerry config set share_context true")
	box.Succeed("skerry", "config", "set", "share_context", "true")
	first := box.Actor("claude-code", "first", "api")
	agenttest.Eventually(t, "the question is gone", func() bool {
		return !strings.Contains(box.Succeed("skerry", "status"), "share_context")
	})
	for _, got := range []string{first.Prompt("Hello"), start("second", "api", "startup")} {
		contains(t, got, "additionalContext", core.BriefMark, "Add a greeting", "half done", "hello.go")
		lacks(t, got, planted, "shapeless", "Hello")
	}
	got := first.Prompt("Again") + start("elsewhere", "side", "startup") + start("resumed", "api", "resume")
	if got != "" {
		t.Errorf("it went also to %s", got)
	}
	if _, kinds := graphOf(box, "--repo", "api"); strings.Count(strings.Join(kinds, ","), "claude-code briefed") != 2 {
		t.Errorf("the graph has %q", kinds)
	}
	box.Succeed("skerry", "config", "set", "share_context", "false")
	agenttest.Eventually(t, "a no is heeded", func() bool { return start(core.NewID(), "api", "startup") == "" })
	lacks(t, box.Succeed("skerry", "status"), "share_context")
}
