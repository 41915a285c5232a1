package setup

import (
	"context"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// portable returns a copy of s that names the hook relative to the user's home, so that settings which are synced to
// another machine work there too.
func (s Setup) portable() Setup {
	if s.Host.System() != "windows" { // The three shells of Windows disagree about where the home is.
		s.Host.Hook = shell.FromHome(s.Host.Hook, s.Host.UserHome)
	}
	return s
}

// statusInEitherSpelling returns an agent's status. It also accepts settings that name the hook by its full path,
// since those work on this machine.
func (s Setup) statusInEitherSpelling(ctx context.Context, connector adapter.Connector) core.AgentStatus {
	status := s.portable().statusOf(ctx, connector)
	if status.Health == core.NeedsReconnect {
		return s.statusOf(ctx, connector)
	}
	return status
}
