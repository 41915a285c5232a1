package amp

import (
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// Locate implements [adapter.ProcessLocator]. Amp runs its plugins in a child process.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	if len(ancestors) > 1 && a.Matches(ancestors[1]) {
		ancestors = ancestors[1:]
	}
	return a.Command.Locate(call, ancestors)
}
