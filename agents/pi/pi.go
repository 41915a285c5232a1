// Package pi is the adapter for Pi.
package pi

import (
	"context"
	_ "embed" // for the extensions
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/program"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
)

var (
	//go:embed plugin.js
	script string
	//go:embed tools.js
	toolsScript string
)

// Agent is the adapter for Pi.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "pi", Label: "Pi", Chip: "Pi"},
			Name:         "pi",
			PathPattern:  lazy.Regexp(`/pi-coding-agent/`),
			HeadlessArgs: []string{"-p", "--print"},
		},
		ModelFlag:  "--model",
		ResumeFlag: "--session",
		Modes:      []program.Mode{{Name: "readOnly", Args: []string{"--tools", "read,grep,find,ls"}}},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "0.73.1",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Tokens:    true,
		Approvals: core.ApprovalsOptional,
	}
}

var toolTable = tools.Table{
	"bash":  tools.Shell,
	"edit":  {Kind: core.CallEdit, Main: "path", List: "edits", Old: "oldText", New: "newText"},
	"write": {Kind: core.CallEdit, Main: "path", Content: "content"},
	"read":  tools.Reads("path"),
	"ls":    tools.Reads("path"),
	"grep":  tools.Search,
	"find":  tools.Search,
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	if input := hook.Object("tool_input"); input.Text("path") != "" {
		input["path"] = expandPath(input.Text("path"), hook.Home)
	}
	if hook.Name == "PermissionRequest" {
		return []core.Event{toolTable.OptionalRequest(hook, core.WaitBeside)}, nil
	}
	return plugin.Events(hook, toolTable), nil
}

var oddSpace = lazy.Regexp("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")

// expandPath reads a path as Pi does: without a leading @, with ordinary spaces, and with ~ for the home.
func expandPath(path, home string) string {
	path = oddSpace.ReplaceAllString(strings.TrimPrefix(path, "@"), " ")
	if path == "~" || strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

// Recipe implements [adapter.Launcher]. Pi has no "--", so a space goes before a task that it would take for a flag, a
// file or a subcommand.
func (a Agent) Recipe(host adapter.Host, start adapter.LaunchSpec) adapter.LaunchCommand {
	command := a.Starter.Recipe(host, start)
	for _, image := range start.Images {
		command.Args = append(command.Args, "@"+image)
	}
	task := start.Task
	if strings.HasPrefix(task, "-") || strings.HasPrefix(task, "@") || program.BareWord.MatchString(task) {
		task = " " + task
	}
	if task != "" {
		command.Args = append(command.Args, task)
	}
	command.TaskLeft = false
	return command
}

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "PI_CODING_AGENT_DIR", ".pi/agent")
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "extensions", "skerry.js")
}

// Patches implements [adapter.Connector].
func (Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	return []adapter.Patch{plugin.File(in.SettingsFile, script, host)}
}

// QuestionPatches implements [adapter.MCPConnector].
func (Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	path := filepath.Join(filepath.Dir(in.SettingsFile), "skerry-tools.js")
	return []adapter.Patch{plugin.File(path, toolsScript, host)}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".pi"} }
