package claudecode_test

import (
	"strings"
	"testing"

	"skerry/agents/claudecode"
	"skerry/core/adapter"
	"skerry/test/agenttest"
)

func connected(t *testing.T, version, settings string) string {
	t.Helper()
	in := adapter.Installation{Version: version, Hook: "/bin/skerry-hook", HookCommand: "skerry-hook --agent claude-code"}
	data, err := claudecode.Agent{}.Connected(in, []byte(settings))
	agenttest.Must(t, err)
	return string(data)
}

func TestEventsAreChosenByVersion(t *testing.T) {
	latest := connected(t, "2.1.328", "")
	for name, c := range map[string]struct{ got, has, lacks string }{
		"latest":       {latest, "PostToolBatch", "Worktree"},
		"older":        {connected(t, "2.1.80", ""), "StopFailure", "PermissionDenied"},
		"no waiter":    {connected(t, "2.1.80", latest), "statusLine", "asyncRewake"},
		"much older":   {connected(t, "1.0.100", ""), "SessionEnd", "PermissionRequest"},
		"unknown":      {connected(t, "", ""), "PermissionRequest", "StopFailure"},
		"a later zero": {connected(t, "3.0.0", ""), "PostToolBatch", "Worktree"},
		"downgraded":   {connected(t, "2.1.80", latest), "StopFailure", "PostToolBatch"},
	} {
		if !strings.Contains(c.got, c.has) || strings.Contains(c.got, c.lacks) {
			t.Errorf("%s should have %s and not %s:\n%s", name, c.has, c.lacks, c.got)
		}
	}
	if connected(t, "", latest) != latest {
		t.Error("a run that cannot tell the version took events away")
	}
}

func TestWhatStopsTheHooksIsNamed(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`:                       "",
		"\ufeff{}":                 "",
		"{\n// mine\n}":            "line 2",
		"{\n\n\"a\": 1,\n}":        "line 3",
		`{"disableAllHooks":true}`: "disableAllHooks",
	} {
		got := claudecode.Agent{}.Examine(adapter.Installation{}, []byte(settings)).Obstacle
		if (got == nil) != (want == "") || got != nil && !strings.Contains(got.Error(), want) {
			t.Errorf("%q: %v", settings, got)
		}
	}
}

func TestAutoModeIsExplainedUnlessAnotherIsSet(t *testing.T) {
	for settings, want := range map[string]bool{
		``:                                       true,
		`{"permissions":{"defaultMode":"auto"}}`: true,
		`{"permissions":{"defaultMode":"default"}}`: false,
	} {
		if got := (claudecode.Agent{}).Examine(adapter.Installation{}, []byte(settings)).Advice; (got != nil) != want {
			t.Errorf("%q: %v", settings, got)
		}
	}
}
