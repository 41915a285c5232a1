package aider

import (
	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/translations"
)

// Decode implements [adapter.Agent]. Aider sends no session id, so the id is made from its process and its folder.
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	folder := call.Env["PWD"]
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields {
		return payload.Fields{"cwd": folder, "session_id": f.ID("process") + "-" + core.Digest(folder)[:8]}
	})
	if err != nil {
		return nil, err
	}
	return []core.Event{hook.Event(core.TurnDone, translations.T("aider.wantsInput"))}, nil
}
