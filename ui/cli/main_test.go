package cli_test

import (
	"os"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

type fields = agenttest.Fields

var event, bash = agenttest.Event, agenttest.Bash

func TestMain(m *testing.M) { os.Exit(agenttest.Main(agenttest.Headless, m.Run)) }

func newBox(t *testing.T) *agenttest.Box {
	t.Parallel()
	return agenttest.NewBox(t)
}

func serving(t *testing.T) (*agenttest.Box, *agenttest.Process) {
	box := newBox(t)
	return box, box.StartSkerry("serve")
}

func asks(box *agenttest.Box, agent, session, command string) *agenttest.Process {
	return box.Hook(agent, event(session, "PermissionRequest", bash(command)))
}

func fails(t *testing.T, result agenttest.Result, saying string) {
	t.Helper()
	if result.Status == 0 || !strings.Contains(result.Err, saying) {
		t.Errorf("want a failure that says %q, got %+v", saying, result)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.2000s", part, text)
		}
	}
}

func TestEveryCommandHasHelp(t *testing.T) {
	box := newBox(t)
	for _, command := range []string{
		"", "serve", "demo", "connect", "disconnect", "doctor", "config", "config get", "config set",
		"status", "allow", "deny", "dismiss", "answer", "press", "rule add", "rule list", "rule remove", "rule check",
		"send", "stop", "give", "changes", "restore", "history", "search", "today", "start", "attach", "resume", "end",
		"graph", "handoff", "review", "findings", "pair", "join", "devices", "devices list", "devices revoke",
		"devices terminal", "devices rename", "devices leave", "relay", "deploy aws",
	} {
		args := append(strings.Fields(command), "--help")
		help := box.Succeed("skerry", args...)
		if !strings.Contains(help, "Usage: skerry "+command) || strings.Contains(help, " help.arg") {
			t.Errorf("%s:\n%s", command, help)
		}
	}
	contains(t, box.Succeed("skerry", "--version"), "skerry 0.")
	contains(t, box.Succeed("skerry-hook", "--help"), "--agent NAME")
	fails(t, box.Run("skerry", "nonsense"), "--help")
	fails(t, box.Run("skerry"), "skerry serve")
	fails(t, box.Run("skerry", "status"), "not running")
}

func TestSettingsWorkWithAndWithoutTheApp(t *testing.T) {
	box := newBox(t)
	box.Succeed("skerry", "config", "set", "wait_seconds", "30")
	box.StartSkerry("serve")
	box.Succeed("skerry", "config", "set", "theme", "dark")
	wait := box.Succeed("skerry", "config", "get", "wait_seconds")
	theme := box.Succeed("skerry", "config", "get", "theme", "--json")
	if got := wait + theme; got != "30\n\"dark\"\n" {
		t.Errorf("got %q", got)
	}
	fails(t, box.Run("skerry", "config", "set", "theme", "pink"), `"light"`)
	fails(t, box.Run("skerry", "config", "get", "colour"), "no setting")
}
