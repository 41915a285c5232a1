//go:build agents

package real_test

import (
	"encoding/json"
	"os"
	"strings"

	"skerry/test/agenttest"
)

// A driver says how a user drives one agent, and where that agent differs from the rest.
type driver struct {
	agentSpec
	label  string   // the test's name, if the agent is in the table twice
	args   []string // the arguments that start the agent in a terminal
	env    []string
	ready  string // a text that is on screen once the agent takes a prompt
	resume string // the flag or subcommand that takes a conversation's id

	escapes        int // how often Esc is pressed to interrupt the agent
	compact, clear string
	fork           []string // the command that forks, and then the keys that answer its dialog
	forked         string   // a text that is on screen after the fork, for an agent that takes keys before it is done
	forkFlag       string   // the flag that forks along with resume, for an agent without a command for it
	// stopHook installs the user's own hook for the end of a turn.
	stopHook func(w *world, command string)
	// ignoresBlock says that no answer of that hook can keep the turn from ending.
	ignoresBlock bool

	// hidesCompaction says that the agent tells no hook, plugin or file that a compaction has begun.
	hidesCompaction bool
	// keepsOpen says that after a clear or a fork the old conversation stays loaded, and still takes messages.
	keepsOpen bool
	// outsideTmux hides from the agent that its terminal is tmux.
	outsideTmux bool
}

// hookIn returns a stopHook that adds a hook to a settings file, in the format that Claude Code introduced.
func hookIn(file, event string) func(*world, string) {
	return func(w *world, command string) {
		settings := fields{}
		if w.Has(file) {
			_ = json.Unmarshal([]byte(w.Read(file)), &settings) // the test wrote it
		}
		group := fields{"hooks": []fields{{"type": "command", "command": command}}}
		settings["hooks"] = fields{event: []fields{group}}
		w.writeJSON(file, settings)
	}
}

func copilotStopHook(w *world, command string) {
	// Copilot takes a block only as JSON.
	command += ` 2>/dev/null || echo '{"decision": "block", "reason": "` + hookSays + `"}'`
	hooks := fields{"agentStop": []fields{{"type": "command", "bash": command, "timeoutSec": 600}}}
	w.writeJSON(".copilot/hooks/user.json", fields{"version": 1, "hooks": hooks})
}

// scriptIn returns a stopHook that writes a plugin. The plugin can call block(), which runs the hook's command
// and returns every form of refusal that agents know.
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
		agentSpec: gemini, // Gemini CLI cannot fork
		args:      strings.Fields("--model gemini-2.5-pro"), ready: "Type your message", resume: "--resume",
		escapes: 1, compact: "/compress", clear: "/clear",
		stopHook: hookIn(".gemini/settings.json", "AfterAgent"),
	},
	{
		agentSpec: qwen, // Qwen Code's /branch always answers that a response is in progress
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
