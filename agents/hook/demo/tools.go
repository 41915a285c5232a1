package demo

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A dialect has the names that one agent uses in its hooks.
type dialect struct {
	name, model string
	// program is the agent's command, if the demo's launcher offers the agent.
	program string
	// events has the agent's name for each event that it names differently from Claude Code.
	events map[string]string
	// These name tools. An agent without a tool to read, search or edit uses its shell and patches.
	shell, reader, searcher, editor, writer string
	// These name fields: a file's path, an edit's two texts, and the reply that ends a turn.
	path, old, new, reply string
	// allows is found in the answer to a request that the user has allowed.
	allows string
}

var (
	claude = &dialect{
		name: "claude-code", model: "claude-sonnet-5-5", program: "claude",
		shell: "Bash", reader: "Read", searcher: "Grep", editor: "Edit", writer: "Write",
		path: "file_path", old: "old_string", new: "new_string", reply: "last_assistant_message",
		allows: `"behavior":"allow"`,
	}
	codex    = &dialect{name: "codex", shell: "Bash", reply: "last_assistant_message", allows: `"behavior":"allow"`}
	opencode = &dialect{
		name: "opencode", program: "opencode",
		shell: "bash", reader: "read", searcher: "grep", editor: "edit", writer: "write",
		path: "filePath", old: "oldString", new: "newString", reply: "last_assistant_message",
		allows: `"verdict":"allow`,
	}
	gemini = &dialect{
		name: "gemini-cli",
		events: map[string]string{
			"UserPromptSubmit": "BeforeAgent", "PreToolUse": "BeforeTool", "PostToolUse": "AfterTool", "Stop": "AfterAgent",
		},
		shell: "run_shell_command", reader: "read_file", searcher: "grep_search", editor: "replace",
		path: "file_path", old: "old_string", new: "new_string", reply: "prompt_response",
	}
)

// taking returns the call, made to last for some seconds.
func (c call) taking(seconds int) call {
	c.takes = time.Duration(seconds) * time.Second
	return c
}

func (a *actor) run(command, output string) call {
	return call{tool: a.agent.shell, input: fields{"command": command}, output: output}
}

func (a *actor) read(name string) call {
	if a.agent.reader == "" {
		return a.run("cat "+name, a.content(name))
	}
	return call{tool: a.agent.reader, input: fields{a.agent.path: filepath.Join(a.cwd, name)}, output: a.content(name)}
}

func (a *actor) search(pattern string) call {
	if a.agent.searcher == "" {
		return a.run("rg -l "+pattern, "")
	}
	return call{tool: a.agent.searcher, input: fields{"pattern": pattern}}
}

func (a *actor) create(name, content string) call {
	path := filepath.Join(a.cwd, name)
	input := fields{a.agent.path: path, "content": content}
	return call{tool: a.agent.writer, input: input, effect: func() { write(path, content) }}
}

// edit replaces whole lines of a file.
func (a *actor) edit(name, old, replacement string) call {
	path := filepath.Join(a.cwd, name)
	c := call{
		tool:   a.agent.editor,
		input:  fields{a.agent.path: path, a.agent.old: old, a.agent.new: replacement},
		effect: func() { write(path, strings.Replace(a.content(name), old, replacement, 1)) },
	}
	if c.tool == "" {
		marked := func(mark, text string) string { return mark + strings.ReplaceAll(text, "\n", "\n"+mark) + "\n" }
		hunk := "@@\n" + marked("-", old) + marked("+", replacement)
		c.tool = "apply_patch"
		c.input = fields{"command": "*** Begin Patch\n*** Update File: " + name + "\n" + hunk + "*** End Patch"}
	}
	return c
}

// todo is Claude Code's call that sets its to-do list, of which some items are done.
func todo(done int, steps ...string) call {
	todos := make([]fields, len(steps))
	for i, step := range steps {
		status := "pending"
		if i < done {
			status = "completed"
		} else if i == done {
			status = "in_progress"
		}
		todos[i] = fields{"content": step, "status": status}
	}
	return call{tool: "TodoWrite", input: fields{"todos": todos}}
}

// question is Claude Code's call that asks the user. Each option is a label, a colon and a description.
func question(text string, several bool, options ...string) call {
	listed := make([]fields, len(options))
	for i, option := range options {
		label, description, _ := strings.Cut(option, ": ")
		listed[i] = fields{"label": label, "description": description}
	}
	asked := fields{"question": text, "multiSelect": several, "options": listed}
	return call{tool: "AskUserQuestion", input: fields{"questions": []fields{asked}}}
}

func (a *actor) content(name string) string {
	content, _ := os.ReadFile(filepath.Join(a.cwd, name))
	return string(content)
}
