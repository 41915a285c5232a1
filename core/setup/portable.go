package setup

import (
	"context"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// portable gives the setup that names the hook from the home, so that
// settings which are synced to another machine work there too.
func (s Setup) portable() Setup {
	if s.Host.System() != "windows" { // its three shells disagree about where the home is
		s.Host.Hook = shell.FromHome(s.Host.Hook, s.Host.UserHome)
	}
	return s
}

// statusInEitherSpelling takes hooks that name the whole path for good ones, since they work on this machine.
func (s Setup) statusInEitherSpelling(ctx context.Context, connector adapter.Connector) core.AgentStatus {
	status := s.portable().statusOf(ctx, connector)
	if status.Health == core.NeedsReconnect {
		return s.statusOf(ctx, connector)
	}
	return status
}
