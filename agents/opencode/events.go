package opencode

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	if hook.Name == "PermissionRequest" {
		return []core.Event{permissionRequest(hook)}, nil
	}
	return plugin.Events(hook, toolTable), nil
}

func permissionRequest(hook payload.Hook) core.Event {
	e := toolTable.Event(hook, core.Asked)
	permission := hook.Text("permission")
	e.Wait = core.WaitDialogShown
	switch {
	case permission == "":
		e = tools.AsQuestions(e, hook.Fields)
	case permission == "edit" && len(e.Call.Changes) == 1:
		e.Call = tools.WithDiff(e.Call, hook.Object("metadata").Text("diff"))
	case permission != e.Call.Tool: // the request is for more than the tool, such as leaving the project
		extra := payload.Fields{"permission": permission, "patterns": hook.Fields["patterns"]}.Listing()
		e.Call.Input = strings.TrimSpace(e.Call.Input + "\n" + extra)
		e.Call.AsksMore = true
		e.Call.Tool = cmp.Or(e.Call.Tool, permission)
		e.Call.Target = cmp.Or(e.Call.Target, permission)
		e.Call.Fingerprint = core.Digest(e.Call.Fingerprint, extra)
	}
	return e
}
