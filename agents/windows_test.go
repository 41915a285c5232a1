package agents_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"skerry/agents"
	"skerry/core/adapter"
)

func TestOnWindowsEachAgentGetsItsOwnShellsCommandAndLosesItAgain(t *testing.T) {
	powerShell := `try { & 'C:`
	cmd := `(if exist `
	for _, gitBash := range []string{"", `C:\Git\bin\bash.exe`} {
		likeClaude := powerShell
		if gitBash != "" {
			likeClaude = `'C:/Users/`
		}
		wanted := map[string]string{
			"claude-code": likeClaude,
			"windsurf":    likeClaude,
			"codex":       powerShell,
			"gemini-cli":  powerShell,
			"qwen-code":   powerShell,
			"copilot-cli": powerShell,
			"cursor":      powerShell,
			"cline":       powerShell,
			"antigravity": cmd,
			"kiro-cli":    cmd,
			"aider":       cmd,
		}
		host := adapter.Host{
			OS:       "windows",
			UserHome: t.TempDir(),
			Hook:     `C:\Users\O'Neil & Co\.skerry\bin\skerry-hook.exe`,
			Getenv: func(name string) string {
				return map[string]string{"CLAUDE_CODE_GIT_BASH_PATH": gitBash}[name]
			},
		}
		for _, agent := range (agents.All{}).Connectors() {
			var all []byte
			for _, patch := range agent.Patches(host, agent.Find(t.Context(), host)) {
				once, _ := patch.Apply(nil)
				twice, _ := patch.Apply(once)
				back, err := patch.Revert(twice)
				if err != nil || !bytes.Equal(once, twice) || bytes.Contains(back, []byte("skerry-hook")) {
					t.Errorf("%s goes from %s to %s and back to %s, %v", filepath.Base(patch.File), once, twice, back, err)
				}
				all = append(all, once...)
			}
			name := agent.Identity().Name
			if !bytes.Contains(all, []byte(wanted[name])) ||
				wanted[name] != `'C:/Users/` && bytes.Contains(all, []byte("/dev/null")) {
				t.Errorf("%s gets %s", name, all)
			}
		}
	}
}
