//go:build agents

// Package real_test runs the real agents, interactively, against a scripted model.
package real_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"skerry/test/agenttest"
)

type (
	fields = agenttest.Fields
	reply  = agenttest.Reply
)

func TestMain(m *testing.M) {
	os.Exit(agenttest.Main(agenttest.WithWindows, agenttest.Offline(m), "./ui/cli/skerry-deploy"))
}

// A world is a user with both agents installed, two projects and a scripted model.
type world struct {
	*agenttest.Box
	model *agenttest.Model
}

var projects = []string{"api", "web"}

func newWorld(t *testing.T) *world {
	w := &world{model: agenttest.StartModel(t), Box: agenttest.NewBox(t)}
	modules := filepath.Join(agenttest.Root(), ".tools", "agents", "node_modules")
	for name, pattern := range map[string]string{"claude": "@anthropic-ai/claude-code-*/claude", "codex": "@openai/codex/bin/codex.js"} {
		found, _ := filepath.Glob(filepath.Join(modules, pattern))
		if len(found) == 0 {
			t.Fatalf("%s is not installed; run make test-agents", name)
		}
		w.Install(name, found[0])
	}
	const key = "sk-ant-made-up-for-this-test-0000"
	w.Env = append(w.Env, "ANTHROPIC_BASE_URL="+w.model.URL, "ANTHROPIC_API_KEY="+key,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=0")
	// Node then compiles each agent once for all tests.
	w.Env = append(w.Env, "NODE_COMPILE_CACHE="+filepath.Join(modules, ".cache", "compiled"))
	trusted, codexTrust := fields{}, ""
	for _, project := range projects {
		w.Succeed("git", "init", "-q", "-b", "main", project)
		trusted[w.Path(project)] = fields{"hasTrustDialogAccepted": true}
		codexTrust += fmt.Sprintf("projects.%q.trust_level = \"trusted\"\n", w.Path(project))
	}
	state, _ := json.Marshal(fields{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  fields{"approved": []string{key[len(key)-20:]}},
		"projects":               trusted,
	})
	w.Write(".claude.json", string(state))
	w.Write(".codex/config.toml", `model = "gpt-5.5"
model_provider = "fake"
sandbox_mode = "read-only"
approval_policy = "on-request"
check_for_update_on_startup = false
analytics.enabled = false
notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }
model_providers.fake = { name = "fake", base_url = "`+w.model.URL+`/v1", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0 }
`+codexTrust)
	w.Write(".skerry/config.toml", "setup_done = true\n")
	t.Cleanup(func() {
		if w.Has(".codex/app-server-control") {
			_ = w.Command("/usr/bin/env", "codex", "app-server", "daemon", "stop").Run()
		}
	})
	return w
}

// atDesk starts the app with an editor in front of it.
func (w *world) atDesk() *agenttest.Desktop {
	desktop := w.StartDesktop()
	desktop.OpenEditor()
	w.StartSkerry()
	desktop.Island(44)
	return desktop
}

func (w *world) claude() *agenttest.Terminal {
	terminal := w.OpenPane("claude", "api", "claude", "--permission-mode", "manual")
	terminal.Shows("❯")
	return terminal
}

// codex starts Codex, and trusts the hooks in its own review if it asks.
func (w *world) codex(project string, flags ...string) *agenttest.Terminal {
	review := w.Health("codex") == "needs-review"
	terminal := w.OpenPane("codex-"+project, project, append([]string{"codex"}, flags...)...)
	if review {
		terminal.Shows("Hooks need review")
		terminal.Press("Down", "Enter")
		agenttest.Eventually(w.T, "doctor sees the trust", func() bool { return w.Health("codex") != "needs-review" })
	}
	terminal.Shows("GPT-5.5")
	terminal.Press("End")
	return terminal
}

func claudeRuns(command string) reply {
	return reply{Tool: "Bash", Input: fields{"command": command, "description": "Scripted"}}
}

func codexRuns(command string) reply {
	return reply{
		Tool:  "exec_command",
		Input: fields{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "Scripted"},
	}
}

func says(text string) reply { return reply{Text: text} }

func (w *world) untilAsked(command string) agenttest.Request {
	w.T.Helper()
	return w.Until("the agent asks to run "+command, func(s agenttest.Status) bool {
		return len(s.Requests) == 1 && s.Requests[0].Command == command
	}).Requests[0]
}
