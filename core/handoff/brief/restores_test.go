package brief_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/core/handoff/brief"
	"skerry/test/agenttest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

type fields = agenttest.Fields

func question(text string) fields {
	options := []fields{{"label": "Gannet"}, {"label": "Fulmar"}}
	input := fields{"questions": []fields{{"question": text, "options": options}}}
	return fields{"tool_name": "AskUserQuestion", "tool_use_id": core.NewID(), "tool_input": input}
}

func TestEveryBriefSaysWhatTheUserRestoredAnsweredAndRefused(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	c.Commit("api", "undone.txt", "0", "kept.txt", "0")
	agent := c.Actor("claude-code", "s", "api")
	agent.Prompt("Work")
	settle := func(call fields, action func(request string) core.Action) {
		agent.Send("PreToolUse", call)
		asking := c.Ask("claude-code", "s", call, agent.Base)
		agenttest.Must(t, c.Do(action(asking.Request)))
		asking.Wait()
	}
	settle(question("Which bird?"), func(id string) core.Action {
		return core.Answer{Request: id, Answers: []string{"Fulmar"}}
	})
	settle(agenttest.Bash("make deploy"), func(id string) core.Action {
		return core.Deny{Request: id, Reason: "Not on a Friday"}
	})
	inTerminal := question("And for the logo?")
	agent.Send("PreToolUse", inTerminal)
	asking := c.Ask("claude-code", "s", inTerminal, agent.Base)
	response := fields{"answers": fields{"And for the logo?": "A puffin"}}
	agent.Send("PostToolUse", inTerminal, fields{"tool_response": response})
	asking.Wait()
	agent.Write("undone.txt", "1")
	agent.Write("kept.txt", "1")
	agent.Finish("Both files are changed.")

	scope := core.Scope{Session: c.Session("s").ID, Turn: 1}
	listed := agenttest.Query(c, core.ChangedFiles{Scope: scope}).Files
	restore := core.NewRestore(scope, listed, func(f core.ChangedFile) bool { return f.Path == "undone.txt" })
	agenttest.Must(t, c.Do(restore))

	agenttest.Must(t, c.Do(core.SetSetting{Key: "share_context", Value: "true"}))
	shared := c.Actor("codex", "next", "api").Prompt("Go on")
	for name, text := range map[string]string{
		"hand-off":       agenttest.Query(c, core.Brief{Session: scope.Session}).Text,
		"review":         agenttest.Query(c, core.Brief{Session: scope.Session, Review: true}).Text,
		"shared context": shared,
	} {
		for _, want := range []string{
			"undone changes of turn 1", "undone.txt: done, but the user has since restored the file",
			"Which bird?", "Answer: Fulmar", "A puffin", "Refused: make deploy", "Not on a Friday",
		} {
			if !strings.Contains(text, want) {
				t.Errorf("the %s lacks %q:\n%s", name, want, text)
			}
		}
	}
	if !strings.Contains(shared, `It changed: kept.txt\n`) {
		t.Errorf("the shared context is %s", shared)
	}
}

func TestSecretFilesAreFoundAndLearntBehindThousandsOfOthers(t *testing.T) {
	root := t.TempDir()
	deep := filepath.Join(root, "services/billing/.env")
	agenttest.Must(t, os.MkdirAll(filepath.Dir(deep), 0o700))
	agenttest.Must(t, os.WriteFile(deep, []byte("DB_PASSWORD=plainvalue\n"), 0o600))
	for n := range 3001 {
		agenttest.Must(t, os.WriteFile(filepath.Join(root, strconv.Itoa(n)), nil, 0o600))
	}
	if found := brief.SecretFiles(t.Context(), root); len(found) != 1 || found[0] != deep {
		t.Errorf("it finds %q", found)
	}
	mask := brief.ThoroughMaskFor(t.Context(), nil, core.Session{Facts: core.Facts{Root: root, Cwd: root}})
	if got := mask.Apply("plainvalue"); got != brief.Masked {
		t.Errorf("it gives %q", got)
	}
}
