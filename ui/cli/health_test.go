package cli_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"skerry/test/agenttest"
)

func TestDoctorFailsAndNamesASettingThatTheAgentRejects(t *testing.T) {
	for _, c := range []struct{ agent, file, settings, key string }{
		{"claude-code", ".claude/settings.json", `{"permissions": {"allow": "Bash(ls)"}}`, "permissions.allow"},
		{"claude-code", ".claude/settings.json", `{"includeCoAuthoredBy": "false"}`, "includeCoAuthoredBy"},
		{
			"codex", ".codex/hooks.json",
			`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true", "timeout": "5"}]}]}}`,
			"hooks.Stop[0].hooks[0].timeout",
		},
	} {
		box := agenttest.NewBox(t)
		box.Write(c.file, c.settings)
		box.Run("skerry", "connect", c.agent)
		if doctor := box.Run("skerry", "doctor"); doctor.Status == 0 || !strings.Contains(doctor.Out, c.key) {
			t.Errorf("with %s, doctor gives %+v", c.settings, doctor)
		}
	}
}

func TestAConnectionIsHealthyOnlyOnceHeardFromWithItsPresentSettings(t *testing.T) {
	box := newBox(t)
	wantHealth := func(want string) {
		t.Helper()
		if got := box.Health("claude-code"); got != want {
			t.Fatalf("it is %s, not %s", got, want)
		}
	}
	box.Succeed("skerry", "connect", "claude-code")
	box.StartSkerry("serve")
	wantHealth("unheard")
	box.Tell("claude-code", event("s", "SessionStart"))
	wantHealth("connected")

	now := time.Now()
	agenttest.Must(t, os.Chtimes(box.Path(".claude/settings.json"), now, now))
	wantHealth("unheard")
	box.Tell("claude-code", event("s", "UserPromptSubmit"))
	wantHealth("connected")
}
