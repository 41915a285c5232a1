//go:build agents

package real_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"skerry/test/agenttest"
	"skerry/test/soak"
)

// someOf returns as many cases as quick says, chosen by the seed, or all of them in a soak.
func someOf(cases []string, quick int) []string {
	cases = slices.Clone(cases)
	soak.Random(0).Shuffle(len(cases), func(a, b int) { cases[a], cases[b] = cases[b], cases[a] })
	return cases[:soak.Rounds(quick, len(cases))]
}

// merged returns the settings in file with the members of more added.
// The hooks in more are appended to those of the same event.
func merged(t *testing.T, file, more string) fields {
	var settings, extra fields
	agenttest.Must(t, json.Unmarshal([]byte(file), &settings))
	agenttest.Must(t, json.Unmarshal([]byte(more), &extra))
	hooks := settings["hooks"].(fields)
	added, _ := extra["hooks"].(fields)
	for event, groups := range added {
		known, _ := hooks[event].([]any)
		hooks[event] = append(known, groups.([]any)...)
	}
	delete(extra, "hooks")
	maps.Copy(settings, extra)
	return settings
}

func TestDoctorFailsForJustThoseSettingsThatClaudeCodeRejects(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "claude-code")
	w.StartSkerry("serve")
	connected := w.Read(".claude/settings.json")
	cases := someOf([]string{
		`{"permissions": {"allow": [1, "bad("], "defaultMode": "manual"}}`,
		`{"permissions": {"defaultMode": "yolo"}}`,
		`{"permissions": {"additionalDirectories": "../docs"}}`,
		`{"env": {"A": 1}, "unknownToAll": 1}`,
		`{"env": []}`,
		`{"model": null}`,
		`{"cleanupPeriodDays": 0}`,
		`{"cleanupPeriodDays": 30}`,
		`{"includeCoAuthoredBy": "false"}`,
		`{"enabledPlugins": []}`,
		`{"enabledMcpjsonServers": "all"}`,
		`{"autoUpdatesChannel": "nightly"}`,
		`{"sandbox": {"enabled": "yes"}}`,
		`{"hooks": {"Stop": [{"command": "true"}]}}`,
		`{"hooks": {"PreToolUse": [{"command": "true"}]}}`,
		`{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}`,
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "prompt", "prompt": "Safe?"}]}]}}`,
	}, 1)
	cases = append(cases, `{"permissions": {"allow": "Bash(ls)"}}`)
	for _, more := range cases {
		w.writeJSON(".claude/settings.json", merged(t, connected, more))
		before := len(w.Status().Sessions)
		w.Succeed("env", "-C", "api", "claude", "--permission-mode", "manual", "-p", "say hello")
		hooksRan := len(w.Status().Sessions) > before
		if health := w.Health("claude-code"); hooksRan == (health == "needs-a-look") {
			t.Errorf("with %s, hooks ran: %v, and it is %s", more, hooksRan, health)
		}
	}
}

func TestDoctorFailsForJustThoseHooksThatCodexRejects(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "codex")
	connected := w.Read(".codex/hooks.json")
	for _, group := range someOf([]string{
		`{"hooks": [{"type": "command", "command": "true", "timeout": "5"}]}`,
		`{"hooks": [{"type": "command", "command": "true", "timeout": null, "statusMessage": null}]}`,
		`{"hooks": [{"type": "command", "command": "true", "async": "yes"}]}`,
		`{"hooks": [{"type": "command", "command": ["true"]}]}`,
		`{"hooks": [{"type": "command"}]}`,
		`{"hooks": [{"command": "true"}]}`,
		`{"matcher": 3, "hooks": []}`,
		`{"command": "true"}`,
	}, 1) {
		w.writeJSON(".codex/hooks.json", merged(t, connected, `{"hooks": {"Stop": [`+group+`]}}`))
		commands := slices.Collect(maps.Keys(w.codexTrust()))
		loaded := strings.Contains(strings.Join(commands, " "), "skerry-hook")
		if health := w.Health("codex"); loaded == (health == "needs-a-look") {
			t.Errorf("with %s, hooks load: %v, and it is %s", group, loaded, health)
		}
	}
}
