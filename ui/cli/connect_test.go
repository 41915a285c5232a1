package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

var settingsFiles = map[string]string{"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}

const ownHook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`

func forEachAgent(t *testing.T, test func(t *testing.T, box *agenttest.Box, agent, file string)) {
	t.Parallel()
	for agent, file := range settingsFiles {
		t.Run(agent, func(t *testing.T) { test(t, newBox(t), agent, file) })
	}
}

func installedCommand(box *agenttest.Box, file string) string {
	var settings struct {
		Hooks struct {
			PermissionRequest []struct{ Hooks []struct{ Command string } }
		}
	}
	agenttest.Must(box.T, json.Unmarshal([]byte(box.Read(file)), &settings))
	return settings.Hooks.PermissionRequest[0].Hooks[0].Command
}

func TestConnectingTwiceIsOnceAndDisconnectingGivesBackTheBytes(t *testing.T) {
	forEachAgent(t, func(t *testing.T, box *agenttest.Box, agent, file string) {
		for _, original := range []string{
			"", "{ }", `{"hooks":{"Stop":[]}}`, ownHook,
			"\ufeff{\r\n\t// mine\r\n\t\"statusLine\": {\"command\": \"my-line\"}, /* too */\r\n}\r\n",
		} {
			box.Write(file, original)
			box.Succeed("skerry", "connect", agent)
			once := box.Read(file)
			box.Succeed("skerry", "connect", agent)
			if box.Read(file) != once || !strings.Contains(once, "PermissionRequest") {
				t.Errorf("%q became\n%s\nand then\n%s", original, once, box.Read(file))
			}
			for _, kept := range []string{"say done", "// mine", `"statusLine": {"command": "my-line"}`, "/* too */"} {
				if strings.Count(once, kept) != strings.Count(original, kept) {
					t.Errorf("%q is not as it was in\n%s", kept, once)
				}
			}
			box.Succeed("skerry", "disconnect", agent)
			if box.Read(file) != original {
				t.Errorf("%q came back as %q", original, box.Read(file))
			}
		}
	})
}

func TestDisconnectingRemovesWhatConnectingMadeAndKeepsLaterEdits(t *testing.T) {
	forEachAgent(t, func(t *testing.T, box *agenttest.Box, agent, file string) {
		box.Succeed("skerry", "connect", agent)
		box.Succeed("skerry", "disconnect", agent)
		if box.Has(filepath.Dir(file)) {
			t.Error("its folder is still there")
		}
		box.Succeed("skerry", "connect", agent)
		box.Write(file, strings.Replace(box.Read(file), "{", "{\n  \"description\": \"mine\",", 1))
		box.Succeed("skerry", "disconnect", agent)
		if box.Read(file) != "{\n  \"description\": \"mine\"\n}\n" {
			t.Errorf("left %q", box.Read(file))
		}
	})
}

func TestADryRunShowsTheExactChangeAndABackupIsKept(t *testing.T) {
	forEachAgent(t, func(t *testing.T, box *agenttest.Box, agent, file string) {
		box.Write(file, ownHook+"\n")
		preview := box.Succeed("skerry", "connect", agent, "--dry-run")
		if box.Read(file) != ownHook+"\n" || box.Has(".skerry") {
			t.Fatal("a dry run wrote something")
		}
		box.Succeed("skerry", "connect") // found by its folder
		contains(t, preview, "│ -"+ownHook, "│ +"+box.Read(file))
		backups, _ := filepath.Glob(box.Path(".skerry/backups/" + agent + "-20??-??-??-*"))
		if len(backups) != 1 || box.Succeed("cat", backups[0]) != ownHook+"\n" {
			t.Errorf("backups: %q", backups)
		}
	})
}

func TestAFileThatDoesNotParseOrIsReadOnlyIsNeverWritten(t *testing.T) {
	forEachAgent(t, func(t *testing.T, box *agenttest.Box, agent, file string) {
		const broken = "{\n  \"a\": 1\n  \"b\": 2\n}"
		box.Write(file, broken)
		for _, args := range [][]string{{"connect"}, {"connect", "--dry-run"}, {"disconnect"}} {
			fails(t, box.Run("skerry", append(args, agent)...), box.Path(file)+", line 3")
		}
		if box.Read(file) != broken || box.Health(agent) != "needs-a-look" {
			t.Errorf("it is %s, and holds %q", box.Health(agent), box.Read(file))
		}
		box.Write(file, "{}")
		agenttest.Must(t, os.Chmod(box.Path(file), 0o400))
		fails(t, box.Run("skerry", "connect", agent), "Cannot write")
	})
}

func TestALinkIntoDotfilesKeepsItsLinkAndMode(t *testing.T) {
	forEachAgent(t, func(t *testing.T, box *agenttest.Box, agent, file string) {
		box.Write("dotfiles/settings", "{}")
		agenttest.Must(t, os.Chmod(box.Path("dotfiles/settings"), 0o664))
		agenttest.Must(t, os.Mkdir(box.Path(filepath.Dir(file)), 0o700))
		agenttest.Must(t, os.Symlink("../dotfiles/settings", box.Path(file)))
		box.Succeed("skerry", "connect", agent)
		link, _ := os.Readlink(box.Path(file))
		target, _ := os.Stat(box.Path("dotfiles/settings"))
		beside, _ := os.ReadDir(box.Path("dotfiles"))
		connected := strings.Contains(box.Read("dotfiles/settings"), "skerry-hook")
		if link == "" || target.Mode() != 0o664 || len(beside) != 1 || !connected {
			t.Errorf("link %q, mode %v, files %v", link, target.Mode(), beside)
		}
	})
}

func TestTheInstalledCommandWorksFromAnOddHomeAndIsSilentWithoutItsProgram(t *testing.T) {
	forEachAgent(t, func(t *testing.T, box *agenttest.Box, agent, file string) {
		home := box.Path(`it's $(touch pwned) "a\b" é`)
		box.Env = append(box.Env, "SKERRY_HOME="+home)
		box.Succeed("skerry", "connect", agent)
		box.StartSkerry("serve")
		box.Watch()
		run := func() *agenttest.Process {
			command := box.Command("sh", "-c", installedCommand(box, file))
			command.Env = []string{"HOME=" + box.Home}
			command.Stdin = strings.NewReader(event("s", "PermissionRequest", bash("make")))
			return box.Start(command)
		}
		hook := run()
		box.Succeed("skerry", "allow", box.UntilRequests(1)[0].ID)
		hook.WasTold("allow")

		program := filepath.Join(home, "bin", "skerry-hook")
		agenttest.Must(t, os.WriteFile(program, []byte("#!/bin/sh\necho 'fatal error' >&2; exit 2"), 0o700))
		run().WasNeutral()
		agenttest.Must(t, os.Remove(program))
		run().WasNeutral()
		if box.Health(agent) != "needs-reconnect" || box.Has("pwned") {
			t.Errorf("it is %s", box.Health(agent))
		}
	})
}

func TestHealthFollowsTheAgentsOwnFolderAndVersion(t *testing.T) {
	box := newBox(t)
	box.Env = append(
		box.Env,
		"CLAUDE_CONFIG_DIR="+box.Path("cc"),
		"CODEX_HOME="+box.Path("cx"),
		"SKERRY_CLAUDE_CODE_BIN="+box.Path("my-claude"),
	)
	wantHealth := func(claude, codex string) {
		t.Helper()
		gotClaude := box.Health("claude-code")
		gotCodex := box.Health("codex")
		if gotClaude != claude || gotCodex != codex {
			t.Fatalf("want %s and %s, got %s and %s", claude, codex, gotClaude, gotCodex)
		}
	}
	installVersion := func(v string) {
		agenttest.Must(t, os.WriteFile(box.Path("my-claude"), []byte("#!/bin/sh\necho '"+v+" (Claude Code)'"), 0o700))
	}
	wantHealth("not-found", "not-found")
	contains(t, box.Succeed("skerry", "connect"), "No agents found")
	fails(t, box.Run("skerry", "connect", "emacs"), "claude-code, codex")
	installVersion("2.1.0")
	wantHealth("not-connected", "not-found")
	contains(t, box.Succeed("skerry", "doctor"), "auto mode")
	box.Succeed("skerry", "connect", "claude-code", "codex")
	wantHealth("unheard", "needs-review")
	installVersion("2.1.328")
	wantHealth("needs-reconnect", "needs-review")
	box.Succeed("skerry", "connect")
	wantHealth("unheard", "needs-review")
	if !box.Has("cc/settings.json") || !box.Has("cx/hooks.json") || box.Has(".claude") || box.Has(".codex") {
		t.Error("the settings went to the wrong folder")
	}
}
