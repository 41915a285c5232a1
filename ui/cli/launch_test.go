package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"skerry/core"
	"skerry/platform/process"
	"skerry/test/agenttest"
)

// fakeClaude stands in for Claude Code. It records how it was started, calls its hook, and runs each typed line.
const fakeClaude = `printf '%s\0' "$@" > "$HOME/args.new"; env > "$HOME/env"; pwd > "$HOME/cwd"; echo $$ > "$HOME/pid"
cat "$HOME/args.new" > "$HOME/args"
printf '{"session_id":"%s","cwd":"%s","hook_event_name":"SessionStart"}' "$2" "$PWD" | skerry-hook --agent claude-code
echo ready; while read line; do eval "$line"; done`

// fakeToolPrompts is the end of a script for an unknown agent. It reports a prompt, and keeps running.
const fakeToolPrompts = `printf '{"session_id":"own","hook_event_name":"UserPromptSubmit","prompt":"Hi"}' | ` +
	`skerry-hook --agent tool; sleep 600`

// withClaude starts Skerry with a fake Claude Code, and a repository called api.
func withClaude(t *testing.T) (*agenttest.Box, *agenttest.Process) {
	box := newBox(t)
	box.Script("claude", fakeClaude)
	box.Commit("api", "a", "1")
	return box, box.StartSkerry("serve")
}

func argsOf(box *agenttest.Box) []string {
	return strings.Split(strings.TrimSuffix(box.Read("args"), "\x00"), "\x00")
}

// processIn waits for a file to hold a process id, and returns that process.
func processIn(box *agenttest.Box, file string) process.ID {
	box.T.Helper()
	agenttest.Eventually(box.T, file+" is written", func() bool {
		return box.Has(file) && strings.HasSuffix(box.Read(file), "\n")
	})
	pid, _ := strconv.Atoi(strings.TrimSpace(box.Read(file)))
	id, err := process.Identify(pid)
	agenttest.Must(box.T, err)
	return id
}

func TestATaskArrivesAsOneArgumentExactlyAsTyped(t *testing.T) {
	box, _ := withClaude(t)
	agenttest.Must(t, os.Mkdir(box.Path("it's #{pane_id} $(x);"), 0o700))
	for _, task := range []string{
		"--help -x",
		`"a" 'b' \ $(touch hacked) ` + "`touch hacked`",
		"#{session_name} #(touch hacked)",
		"ends with;",
		"two\n\nlines\n",
		strings.Repeat("é;", 17_000),
	} {
		id := box.Launch("claude-code", "--in", "it's #{pane_id} $(x);", "--", task)
		args := argsOf(box)
		if !slices.Equal(args[len(args)-2:], []string{"--", task}) || box.Read("cwd") != box.Path("it's #{pane_id} $(x);\n") {
			t.Errorf("%.40q arrived as %.200q in %s", task, args, box.Read("cwd"))
		}
		box.Succeed("skerry", "end", id)
	}
	if sessions := box.Status().Sessions; len(sessions) != 6 || box.Has("hacked") ||
		box.SkerryTmux("list-sessions") != "" {
		t.Errorf("there are %d rows, and tmux has %q", len(sessions), box.SkerryTmux("list-sessions"))
	}
	fails(t, box.Run("skerry", "start", "claude-code", "--", strings.Repeat("x", 100_001)), "the limit is 100000")
}

func TestAgentsAreFoundInAndGetTheLoginShellsEnvironment(t *testing.T) {
	box := newBox(t)
	box.Write("own tools/claude", "#!/bin/sh\n"+fakeClaude)
	const loginShell = "#!/bin/sh\necho Welcome; export PATH=\"$HOME/own tools:$PATH\" SSH_AUTH_SOCK=/agent KEY='a\nb'; " +
		"exec bash --noprofile \"$@\""
	box.Write("shell", loginShell)
	box.Succeed("/bin/chmod", "+x", "own tools/claude", "shell")
	box.Env = append(box.Env, "SHELL="+box.Path("shell"), "CLAUDECODE=1")
	box.StartSkerry("serve")
	box.Launch("claude-code", "--model", "opus", "--mode", "plan", "--arguments", `--add-dir "$HOME/x y"`, "--", "Fix it")
	env := box.Read("env")
	contains(t, env, "SSH_AUTH_SOCK=/agent\n", "KEY=a\nb\n")
	args := strings.Join(argsOf(box), "|")
	contains(t, args, "--add-dir|"+box.Path("x y|"), "|--model|opus|--permission-mode|plan|--remote-control|Fix it|")
	tmuxHasKey := strings.Contains(box.SkerryTmux("show-environment", "-g"), "KEY")
	if strings.Contains(env, "CLAUDECODE") || strings.Contains(env, "\nTMUX=") || tmuxHasKey {
		t.Errorf("it got:\n%s", env)
	}
}

func TestRemoteControlIsOffWhenAskedAndUnderAnotherLogin(t *testing.T) {
	box, _ := withClaude(t)
	for _, try := range []struct {
		settings, flag string
		on             bool
	}{
		{"{}", "--raw", true},
		{"{}", "--no-remote", false},
		{`{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}`, "--raw", false},
		{"\ufeff{\"apiKeyHelper\": \"x\"}\r\n", "--raw", false},
	} {
		box.Write(".claude/settings.json", try.settings)
		var started struct{ Link string }
		agenttest.Must(t, json.Unmarshal([]byte(box.Launch("claude-code", "--json", try.flag)), &started))
		if slices.Contains(argsOf(box), "--remote-control") != try.on || (started.Link != "") != try.on {
			t.Errorf("with %+v it got %q and the link %q", try, argsOf(box), started.Link)
		}
	}
}

func TestWhatCannotStartSaysWhyAndLeavesNothingRunning(t *testing.T) {
	box, _ := serving(t)
	box.Commit("api", "a", "1")
	fails(t, box.Run("skerry", "start", "claude-code"), "programs.claude-code")
	box.Script("claude", "sleep 600 & echo $! > \"$HOME/child\"; echo 'no such flag'; exit 3")
	fails(t, box.Run("skerry", "start", "claude-code", "--in", "gone"), "There is no folder")
	fails(t, box.Run("skerry", "start", "claude-code", "--mode", "wild"), "acceptEdits")
	fails(t, box.Run("skerry", "start", "claude-code", "--worktree"), "not in a git repository")
	fails(t, box.Run("skerry", "start", "claude-code", "--image", "api/a", "--", "Look"), "not a PNG")
	exited := box.Run("skerry", "start", "claude-code", "--in", "api", "--worktree", "--", "Fix it")
	fails(t, exited, "exited with status 3. Its last output:\nno such flag")
	child, _ := strconv.Atoi(strings.TrimSpace(box.Read("child")))
	_, gone := process.Identify(child)
	stillRuns := gone == nil || box.SkerryTmux("list-sessions") != ""
	hasBranch := box.Git("api", "branch", "--list", "skerry/*") != ""
	isListed := len(box.Status().Sessions) != 0 || strings.Contains(box.Succeed("skerry", "history"), "Fix it")
	if stillRuns || hasBranch || isListed {
		t.Errorf("something is left: child %v, tmux %q", gone, box.SkerryTmux("list-sessions"))
	}
	box.Script("codex", "echo 'bad config'; exit 1")
	fails(t, box.Run("skerry", "start", "codex", "--", "Fix it"), "bad config")
	box.Script("tmux", "echo tmux 3.0a")
	fails(t, box.Run("skerry", "start", "claude-code"), "tmux 3.1 or later")
}

func TestASessionOutlivesSkerryAndIsEndedForGoodWithAllThatItStarted(t *testing.T) {
	box, skerry := withClaude(t)
	id := box.Launch("claude-code", "--in", "api", "--", "Fix it")
	agent := processIn(box, "pid")
	skerry.Stop(syscall.SIGKILL)
	alone := box.OpenPane("alone", "", "skerry", "attach", id[:6])
	alone.Shows("ready")
	alone.Submit("trap '' HUP; sleep 600 & echo $! > ~/child")
	child := processIn(box, "child")
	alone.Close()

	box.StartSkerry("serve")
	terminal := box.OpenPane("user", "", "sh", "-c", "skerry attach "+id+"; echo left with $?; sleep 600")
	terminal.Shows("ready")
	terminal.Submit("skerry attach " + id + " 2>&1; skerry end " + id)
	terminal.Submit("echo $((6*7))")
	terminal.Shows("42")
	terminal.Press(`C-\`)
	terminal.Shows("left with 0")
	if box.UntilStates("idle")[0].ID != id || agent.Ended() {
		t.Fatal("the session has not gone on, or has ended itself")
	}
	box.Succeed("skerry", "end", id)
	box.UntilStates("ended")
	if !agent.Ended() || !child.Ended() || box.SkerryTmux("list-sessions") != "" {
		t.Error("something still runs")
	}
	casts, _ := filepath.Glob(box.Path(".skerry/recordings/*.cast"))
	data, _ := os.ReadFile(casts[0])
	contains(t, string(data), `"version":2`, `"o","ready\r\n"]`, `"r","140x50"]`, "42")
}

func TestSessionsThatWentDownWithTheMachineAreOfferedAndResumedInTheirFolders(t *testing.T) {
	box, skerry := withClaude(t)
	id := box.Launch("claude-code", "--in", "api", "--model", "opus", "--", "Fix it")
	native := argsOf(box)[1]
	agent := processIn(box, "pid")
	fails(t, box.Run("skerry", "resume", id), "still running")
	skerry.Stop(syscall.SIGKILL)
	box.SkerryTmux("kill-server")
	agenttest.Eventually(t, "it has gone", agent.Ended)

	box.StartSkerry("serve")
	box.Until("it is offered", func(s agenttest.Status) bool { return len(s.Lost) == 1 && s.Lost[0].Title == "Fix it" })
	contains(t, box.Succeed("skerry", "status"), "skerry resume "+id[:8])
	box.Succeed("skerry", "resume", id)
	contains(t, strings.Join(argsOf(box), " "), "--resume "+native+" --model opus")
	status := box.Status()
	isBack := len(status.Sessions) == 1 && len(status.Sessions[0].Notes) == 0 && status.Sessions[0].State == "idle"
	if len(status.Lost) != 0 || !isBack || box.Read("cwd") != box.Path("api\n") {
		t.Errorf("after resuming: %+v", status)
	}
	box.SkerryTmux("send-keys", "echo 'out of memory'; exit 9", "Enter")
	box.Until("it says why it ended", func(s agenttest.Status) bool {
		return s.Sessions[0].State == "ended" && len(s.Lost) == 0 &&
			slices.ContainsFunc(s.Sessions[0].Notes, func(n core.Note) bool {
				return strings.Contains(n.Text, "status 9") && strings.Contains(n.Text, "\nout of memory")
			})
	})
}

func TestAWorktreeIsRemovedOnlyIfNoWorkWouldBeLost(t *testing.T) {
	box, _ := withClaude(t)
	box.Commit("api", ".gitignore", ".env")
	id := box.Launch("claude-code", "--in", "api", "--worktree", "--", "Fix it")
	tree := filepath.Base(strings.TrimSpace(box.Read("cwd")))
	branch := "skerry/" + strings.TrimPrefix(tree, "api-")
	second := box.Launch("claude-code", "--in", "api", "--worktree", "--", "Fix it")
	other := filepath.Base(strings.TrimSpace(box.Read("cwd")))
	if other == tree || !strings.HasPrefix(other, "api-fix-it-") {
		t.Fatalf("it runs in %s", box.Read("cwd"))
	}
	box.Succeed("skerry", "end", second)
	kept := func(why string) {
		t.Helper()
		result := box.Run("skerry", "end", id)
		if result.Status != 0 || !strings.Contains(result.Err, why) || !box.Has(tree+"/a") {
			t.Fatalf("it was not kept for %q: %+v", why, result)
		}
	}
	box.Git(tree, "update-index", "--assume-unchanged", "a")
	box.Write(tree+"/a", "edited out of sight")
	kept("such as a.")
	box.Git(tree, "update-index", "--no-assume-unchanged", "a")
	box.Git(tree, "checkout", "a")
	box.Write(tree+"/.env", "KEY=1")
	kept(".env")
	agenttest.Must(t, os.Rename(box.Path(tree+"/.env"), box.Path(tree+"/new")))
	kept("new")
	box.Succeed("git", "-C", tree, "add", "new")
	box.Succeed("git", "-C", tree, "-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "New")
	kept("no other branch")
	box.Succeed("git", "-C", "api", "merge", branch)
	box.Succeed("skerry", "end", id)
	branches := box.Succeed("git", "-C", "api", "branch")
	if box.Has(tree) || box.Has(other) || strings.Contains(branches, "skerry") {
		t.Errorf("something is left, with the branches %q", branches)
	}
	box.Git("api", "checkout", "-b", branch)
	fails(t, box.Run("skerry", "resume", id), "already")
	box.Git("api", "checkout", "-")
	box.Succeed("skerry", "resume", id)
	if !box.Has(tree + "/new") {
		t.Error("the worktree was not made again")
	}
}

func TestAnAgentThatSendsNoEventsIsKnownByItsTerminal(t *testing.T) {
	box, _ := serving(t)
	box.Script(
		"claude",
		`echo 'Do you trust the files in this folder?'; read yes; printf '\033[2J\033[H'; while read line; do echo ok; done`,
	)
	id := box.Launch("claude-code")
	contains(t, box.UntilStates("waiting")[0].Question, "trust")
	box.SkerryTmux("send-keys", "Enter")
	box.UntilStates("working")
	contains(t, box.UntilStates("idle")[0].Status, "Quiet")
	box.Succeed("skerry", "end", id)

	box.Script("tool", `echo "$#" > "$HOME/count"; `+fakeToolPrompts)
	box.Succeed("skerry", "config", "set", "programs.tool", "tool")
	started := box.Run("skerry", "start", "tool", "--", "Fix it")
	rows := box.UntilStates("ended", "working")
	if rows[1].ID+"\n" != started.Out || box.Read("count") != "0\n" || !strings.Contains(started.Err, "takes no task") {
		t.Errorf("%+v started %+v", started, rows)
	}
}

func TestWithoutTmuxASessionRunsUntilSkerryQuits(t *testing.T) {
	box := newBox(t)
	box.Script("claude", fakeClaude)
	user := *box
	user.Env = append(slices.Clone(box.Env), "PATH="+agenttest.Bin()+":/usr/bin")
	box.Uninstall("tmux")
	skerry := box.StartSkerry("serve")
	started := box.Run("skerry", "start", "claude-code", "--", "Fix it")
	contains(t, started.Err, "ends when Skerry does")
	agent := processIn(box, "pid")
	terminal := user.OpenPane("user", "", "skerry", "attach", strings.TrimSpace(started.Out))
	terminal.Shows("ready")
	terminal.Submit("/bin/stty size")
	terminal.Shows("50 140")
	skerry.Stop(syscall.SIGTERM)
	if !agent.Ended() {
		t.Error("it outlived Skerry, with no terminal")
	}
	box.StartSkerry("serve")
	box.Until("it is offered", func(s agenttest.Status) bool { return len(s.Lost) == 1 })
}

func TestTheKeyThatEndsScrollingBackReachesTheProgram(t *testing.T) {
	box, _ := withClaude(t)
	terminal := box.OpenPane("user", "", "skerry", "attach", box.Launch("claude-code"))
	terminal.Shows("ready")
	box.SkerryTmux("copy-mode")
	terminal.Submit("echo $((6*7))")
	terminal.Shows("42")
}

func TestAHookThatComesBeforeTmuxHasAnsweredBelongsToTheLaunchedRow(t *testing.T) {
	box := newBox(t)
	tmux, err := exec.LookPath("tmux")
	agenttest.Must(t, err)
	box.Uninstall("tmux")
	box.Script(
		"tmux",
		tmux+` "$@" || exit; case "$*" in *new-session*) until [ -e "$HOME/begun" ]; do sleep 0.01; done; sleep 0.1;; esac`,
	)
	box.Script("tool", `touch "$HOME/begun"; `+fakeToolPrompts)
	box.StartSkerry("serve")
	box.Succeed("skerry", "config", "set", "programs.tool", "tool")
	id := box.Launch("tool")
	rows := box.Until("the hook has been heard", func(s agenttest.Status) bool {
		return slices.ContainsFunc(s.Sessions, func(row agenttest.Session) bool { return row.Title == "Hi" })
	}).Sessions
	if len(rows) != 1 || rows[0].ID != id {
		t.Errorf("%s has become %+v", id, rows)
	}
}
