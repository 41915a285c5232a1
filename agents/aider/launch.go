package aider

import (
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
)

// Offer implements [adapter.Startable]. Aider is started without a task, because it exits after a task from its command
// line.
func (a Agent) Offer(host adapter.Host) core.LaunchOption {
	return core.LaunchOption{Program: program.Find(host, a.Info.Name, a.Name)}
}
