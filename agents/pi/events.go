package pi

import (
	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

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
		return []core.Event{toolTable.OptionalRequest(hook, core.WaitDialogShown)}, nil
	}
	return plugin.Events(hook, toolTable), nil
}
