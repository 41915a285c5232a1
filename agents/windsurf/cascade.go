package windsurf

import (
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
	"skerry/platform/shell"
)

const (
	cascadeEvent = "Cascade"
	cascadeLabel = "Windsurf"
)

// ifCascade returns the patches only if Cascade is installed.
func ifCascade(host adapter.Host, patches ...adapter.Patch) []adapter.Patch {
	if files.Exists(cascadeFolder(host)) {
		return patches
	}
	return nil
}

func (a Agent) cascadeHooks(host adapter.Host) adapter.Patch {
	handlers := map[string]payload.Fields{}
	dialect := shell.PowerShell.On(host.System())
	add := func(event, command string) {
		handlers[event] = payload.Fields{"command": command, "show_output": false}
	}
	watch := dialect.HookCommand(host.Hook, a.Info.Name, cascadeEvent)
	for _, action := range []string{"read_code", "write_code", "run_command", "mcp_tool_use"} {
		add("pre_"+action, dialect.WakeCommand(host.Hook, a.Info.Name, cascadeEvent))
		add("post_"+action, watch)
	}
	add("pre_user_prompt", watch)
	add("post_cascade_response", watch)
	return settingsfile.FlatHooks(filepath.Join(cascadeFolder(host), "hooks.json"), nil, handlers)
}

// cascadeFields translates a call from Cascade into the usual format, with the names of Devin's tools.
func cascadeFields(f payload.Fields, cwd string) payload.Fields {
	usual := payload.Fields{"session_id": f["trajectory_id"], "cwd": cwd, "hook_event_name": f["agent_action_name"]}
	info := f.Object("tool_info")
	_, action, _ := strings.Cut(f.Text("agent_action_name"), "_") // after "pre" or "post"
	switch action {
	case "run_command":
		usual["tool_name"] = "exec"
		usual["tool_input"] = map[string]any{"command": info["command_line"], "workdir": info.Text("cwd")}
	case "read_code":
		usual["tool_name"] = "read"
		usual["tool_input"] = f["tool_info"]
	case "write_code":
		usual["tool_name"] = "edit"
		usual["tool_input"] = f["tool_info"]
	case "mcp_tool_use":
		usual["tool_name"] = "mcp__" + info.Text("mcp_server_name") + "__" + info.Text("mcp_tool_name")
		usual["tool_input"] = info["mcp_tool_arguments"]
	}
	return usual
}

func decodeCascade(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields {
		return cascadeFields(f, call.Env["PWD"])
	})
	if err != nil {
		return nil, err
	}
	hook.Base.Facts.Label = cascadeLabel
	hook.Base.Facts.Badge = "Wi"
	info := hook.Object("tool_info")
	aboutTool := hook.Text("tool_name") != ""
	switch {
	case hook.Name == "pre_user_prompt":
		return []core.Event{hook.Event(core.Prompted, info.Text("user_prompt"))}, nil
	case hook.Name == "post_cascade_response":
		return []core.Event{hook.Event(core.TurnDone, info.Text("response"))}, nil
	case aboutTool && strings.HasPrefix(hook.Name, "pre_"):
		return []core.Event{toolTable.Event(hook, core.ToolStarted)}, nil
	case aboutTool:
		events := toolTable.EndEvents(hook, payload.Output(info["mcp_result"]), false)
		events[0].Unsure = events[0].Call.Kind == core.CallRun
		return events, nil
	}
	return []core.Event{hook.Event(core.Alive, "")}, nil
}
