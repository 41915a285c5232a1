package composing_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

// begin starts a session in a new repository, in one of its folders.
func begin(t *testing.T, agent, folder string) (*agenttest.Core, string) {
	c := agenttest.StartCore(t, agents.All{})
	c.Succeed("git", "init", "-q", "api")
	c.Write(folder+"/main.go", "")
	c.Actor(agent, "one", folder).Prompt("Fix the login bug")
	return c, c.Session("one").ID
}

func TestADraftIsKeptUntilItIsEmptyOrErased(t *testing.T) {
	c, id := begin(t, "claude-code", "api")
	draft := core.Draft{
		Session: id,
		Message: core.Typed{Text: "See [1]", Caret: 3},
		Pastes:  map[string]string{"[1]": "log"},
	}
	empty := core.SaveDraft{Draft: core.Draft{Session: id}}
	for _, remove := range []core.Action{empty, core.Erase{Kind: core.ContextData}} {
		agenttest.Must(t, c.Do(core.SaveDraft{Draft: draft}))
		agenttest.Must(t, c.Do(core.Erase{Kind: core.HistoryData}))
		if kept := agenttest.Query(c, core.Drafts{}); !reflect.DeepEqual(kept, []core.Draft{draft}) {
			t.Errorf("the drafts are %+v", kept)
		}
		agenttest.Must(t, c.Do(remove))
		if kept := agenttest.Query(c, core.Drafts{}); len(kept) != 0 {
			t.Errorf("after %s the drafts are %+v", remove.ActionName(), kept)
		}
	}
}

func TestPromptsAreRecalledSavedDeletedAndErased(t *testing.T) {
	c, id := begin(t, "claude-code", "api")
	after := func(action core.Action, want string) {
		t.Helper()
		agenttest.Must(t, c.Do(action))
		if got := fmt.Sprint(agenttest.Query(c, core.Prompts{Session: id})); got != want {
			t.Errorf("after %+v the prompts are %s, want %s", action, got, want)
		}
	}
	keep := func(text string, saved bool) core.Action {
		return core.KeepPrompt{Prompt: core.Prompt{Text: text, Saved: saved}}
	}
	after(keep("Test", true), "[{Fix the login bug false} {Test true}]")
	after(keep("Test", false), "[{Fix the login bug false} {Test true}]")
	after(core.DeletePrompt{Text: "Fix the login bug"}, "[{Test true}]")
	after(core.DeletePrompt{Text: "Test"}, "[{Test false}]")
	after(core.DeletePrompt{Text: "Test"}, "[]")
	after(keep("Commit", false), "[{Commit false}]")
	after(keep("Push", true), "[{Push true} {Commit false}]")
	after(core.Erase{Kind: core.HistoryData}, "[{Push true}]")
	after(core.Erase{Kind: core.ContextData}, "[]")
}

func TestFilesAreFoundFromTheSessionsFolderBestFirstAndNeverIgnoredOnes(t *testing.T) {
	c, id := begin(t, "claude-code", "api/server")
	c.Write("api/.gitignore", "*.env\n")
	for name := range strings.FieldsSeq("token.env auth/Token.go tokens/list.go tools/kern.c a_token.go ../token.md") {
		c.Write("api/server/"+name, "")
	}
	want := []string{"auth/Token.go", "a_token.go", "tokens/list.go", "tools/kern.c"}
	if found := agenttest.Query(c, core.ProjectFiles{Session: id, Typed: "token"}); !slices.Equal(found, want) {
		t.Errorf("it found %q", found)
	}
}

func TestFilesAreFoundOutsideARepository(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	for _, name := range []string{"a/notes.txt", ".cache/notes.txt", "node_modules/notes.txt"} {
		c.Write("plain/"+name, "")
	}
	c.Actor("claude-code", "one", "plain").Prompt("Look")
	found := agenttest.Query(c, core.ProjectFiles{Session: c.Session("one").ID, Typed: "no"})
	if !slices.Equal(found, []string{"a/notes.txt"}) {
		t.Errorf("it found %q", found)
	}
}

func TestAnAgentsCommandsComeFromItselfTheUserAndTheProject(t *testing.T) {
	for agent, want := range map[string]string{
		"claude-code": "{mine Do my thing  user } {ship Ship it now [tag] project } {git:tidy Tidy  project } {compact ",
		"codex":       "{lint Lint  project $lint} {own Own  user $own} {compact ",
	} {
		c, id := begin(t, agent, "api/server")
		c.Write(".claude/commands/mine.md", "# Do my thing\nPlease")
		c.Write("api/.claude/commands/mine.md", "Hidden by the user's")
		c.Write("api/.claude/commands/git/tidy.md", "---\r\ndescription: \"Tidy\"\r\n---\r\n")
		c.Write("api/.claude/commands/two words.md", "No name")
		c.Write(
			"api/.claude/skills/x/SKILL.md",
			"---\nname: ship\ndescription: >-\n  Ship it\n  now\nargument-hint: [tag]\n---\n",
		)
		c.Write("api/.claude/skills/y/SKILL.md", "---\nuser-invocable: false\n---\n")
		c.Write("api/.agents/skills/lint/SKILL.md", "---\ndescription: Lint\n---\n")
		c.Write(".agents/skills/deep/own/SKILL.md", "---\ndescription: Own\n---\n")
		if got := fmt.Sprint(agenttest.Query(c, core.AgentCommands{Session: id})); !strings.HasPrefix(got, "["+want) {
			t.Errorf("%s has %s", agent, got)
		}
	}
}
