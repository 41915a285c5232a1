//go:build agents

package real_test

import (
	"encoding/json"
	"os"
	"strings"

	"skerry/test/agenttest"
)

// A driver knows how a user drives one agent, and where that agent differs from the rest.
type driver struct {
	agentSpec
	label  string   // if the agent is in the table twice
	args   []string // that start it in a terminal
	env    []string
	ready  string // on its screen once it takes a prompt
	resume string // the flag or subcommand that takes a conversation's id

	escapes        int // how often Esc is pressed to interrupt it
	compact, clear string
	fork           []string // a command, and the keys that answer its dialog
	forked         string   // on its screen once that is done, if it takes keys before
	forkFlag       string   // beside resume, where there is no such command
	// stopHook installs the user's own hook for the end of a turn.
	stopHook func(w *world, command string)
	// ignoresBlock says that nothing which that hook answers keeps the turn from ending.
	ignoresBlock bool

	// hidesCompaction says that it tells no hook, plugin or file that a compaction has begun.
	hidesCompaction bool
	// keepsOpen says that the conversation which a clear or a fork leaves stays loaded, and still takes messages.
	keepsOpen bool
	// outsideTmux hides from it that its terminal is tmux.
	outsideTmux bool
}

// hookIn adds a hook in the format that Claude Code began.
func hookIn(file, event string) func(*world, string) {
	return func(w *world, command string) {
		settings := fields{}
		if w.Has(file) {
			_ = json.Unmarshal([]byte(w.Read(file)), &settings) // the test wrote it
		}
		settings["hooks"] = fields{event: []fields{{"hooks": []fields{{"type": "command", "command": command}}}}}
		w.writeJSON(file, settings)
	}
}

func copilotStopHook(w *world, command string) {
	// Copilot takes a block only as JSON.
	command += ` 2>/dev/null || echo '{"decision": "block", "reason": "` + hookSays + `"}'`
	hooks := fields{"agentStop": []fields{{"type": "command", "bash": command, "timeoutSec": 600}}}
	w.writeJSON(".copilot/hooks/user.json", fields{"version": 1, "hooks": hooks})
}

// scriptIn adds a plugin, in which block() runs the hook and gives every form of refusal that agents know.
func scriptIn(file, plugin string) func(*world, string) {
	return func(w *world, command string) {
		w.Write(file, `import { spawnSync } from "node:child_process"
			const refusal = { block: true, decision: "block", cancel: true, reason: "`+hookSays+`" }
			const block = () => (spawnSync("`+command+`", { input: "" }).status ? refusal : undefined)
			`+plugin)
	}
}

var (
	opencodeStopHook = scriptIn(".config/opencode/plugins/user.js",
		`export const User = async () => ({ event: async ({ event }) => event.type === "session.idle" && block() })`)
	piStopHook = scriptIn(".pi/agent/extensions/user.js", `export default (pi) => pi.on("agent_end", block)`)
)

func clineStopHook(w *world, command string) {
	const file = ".cline/hooks/TaskComplete"
	w.Write(file, "#!/bin/sh\n"+command+` || { echo '{"cancel": true, "errorMessage": "`+hookSays+`"}'; exit 2; }`)
	agenttest.Must(w.T, os.Chmod(w.Path(file), 0o700))
}

var drivers = []driver{
	{
		agentSpec: agentSpec{name: "claude-code", command: "claude"},
		args:      strings.Fields("--permission-mode manual"), ready: "❯", resume: "--resume",
		escapes: 1, compact: "/compact", clear: "/clear", fork: []string{"/branch"},
		stopHook: hookIn(".claude/settings.json", "Stop"),
	},
	{
		agentSpec: agentSpec{name: "codex", command: "codex"},
		args:      []string{"--no-daemon"}, ready: "GPT-5.5", resume: "resume",
		escapes: 1, compact: "/compact", clear: "/clear", fork: []string{"/fork", "Enter"},
		stopHook: hookIn(".codex/hooks.json", "Stop"), keepsOpen: true,
	},
	{
		agentSpec: agentSpec{name: "codex", command: "codex"}, label: "codex-daemon",
		ready: "GPT-5.5", resume: "resume",
		escapes: 1, compact: "/compact", clear: "/clear", fork: []string{"/fork", "Enter"},
		stopHook: hookIn(".codex/hooks.json", "Stop"), keepsOpen: true,
	},
	{
		agentSpec: gemini, // which has no fork
		args:      strings.Fields("--model gemini-2.5-pro"), ready: "Type your message", resume: "--resume",
		escapes: 1, compact: "/compress", clear: "/clear",
		stopHook: hookIn(".gemini/settings.json", "AfterAgent"),
	},
	{
		agentSpec: qwen, // whose /branch always answers that a response is in progress
		args:      strings.Fields("--approval-mode default"), ready: "Type your message", resume: "--resume",
		escapes: 1, compact: "/compress", clear: "/clear", forkFlag: "--fork-session",
		stopHook: hookIn(".qwen/settings.json", "Stop"),
	},
	{
		agentSpec: opencode,
		ready:     "ctrl+p", resume: "--session",
		escapes: 2, compact: "/compact", clear: "/new", forkFlag: "--fork", keepsOpen: true,
		stopHook: opencodeStopHook, ignoresBlock: true,
	},
	{
		agentSpec: pi,
		ready:     "(fake)", resume: "--session",
		escapes: 1, compact: "/compact", clear: "/new", fork: []string{"/clone"},
		stopHook: piStopHook, ignoresBlock: true,
	},
	{
		agentSpec: copilot,
		ready:     "/ commands", resume: "--resume",
		escapes: 2, compact: "/compact", clear: "/new", fork: []string{"/fork"},
		stopHook: copilotStopHook,
	},
	{
		agentSpec: cline,
		args:      []string{"--tui"}, ready: "Auto-approve", resume: "--id",
		escapes: 1, compact: "/compact", clear: "/clear", fork: []string{"/fork", "Enter"}, hidesCompaction: true,
		stopHook: clineStopHook, ignoresBlock: true,
		forked: "Forked into", env: []string{"CLINE_SESSION_BACKEND_MODE=local"},
	},
	{
		agentSpec: cline, label: "cline-daemon",
		args: []string{"--tui"}, ready: "Auto-approve", resume: "--id",
		escapes: 1, compact: "/compact", clear: "/clear", fork: []string{"/fork", "Enter"}, hidesCompaction: true,
		stopHook: clineStopHook, ignoresBlock: true,
		forked: "Forked into", env: []string{"CLINE_SESSION_BACKEND_MODE=hub"},
	},
}
