package aider

import (
	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// Locate implements [adapter.ProcessLocator]. On Windows the hook's command cannot name Aider's process, so the nearest
// ancestor that runs Aider is taken.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	fields, _ := payload.Parse(call.Payload)
	for _, p := range ancestors {
		isNamed := int64(p.PID) == fields.Int("process")
		if isNamed || fields["process"] == nil && a.Matches(p) {
			return core.Runner{ID: p.ID, Recognised: a.Matches(p)}
		}
	}
	return core.Runner{}
}
