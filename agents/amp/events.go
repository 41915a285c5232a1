package amp

import (
	"path/filepath"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
)

// Decode implements [adapter.Agent]. The names of Amp's tools vary with the model, so the plugin says what each call
// does.
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	events := plugin.Events(hook, toolTable)
	if hook.Name == "PermissionRequest" {
		events = toolTable.StartWithRequest(hook)
		events[1].Wait = core.WaitNoDialog // Amp has no prompt of its own, and would run a call that was handed back
	}
	for i := range events {
		applyPluginHints(&events[i], hook)
	}
	return events, nil
}

// applyPluginHints shows a call as the command that it runs or the files that it edits, if the plugin names either.
func applyPluginHints(e *core.Event, hook payload.Hook) {
	shell := hook.Object("shell")
	if command := shell.Text("command"); command != "" {
		e.Call.Kind = core.CallRun
		e.Call.Command = command
		e.Call.Target = core.FirstLine(command)
		e.Call.AsksMore = hook.Object("tool_input").HasOtherThan("cmd", "command", "cwd", "workdir")
		e.Cwd = filepath.Clean(files.Under(e.Cwd, shell.Text("dir")))
		e.Unsure = e.Kind == core.ToolFinished
	} else if paths := hook.Texts("files"); len(paths) > 0 {
		e.Call.Kind = core.CallEdit
		e.Call.Files = paths
		e.Call.Target = core.FirstLine(filepath.Base(paths[0]))
	}
}
