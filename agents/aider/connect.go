package aider

import (
	"context"
	"path/filepath"

	"skerry/core/adapter"
	"skerry/platform/shell"
)

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, filepath.Join(host.UserHome, ".aider.conf.yml"))
	in.Shell = string(shell.Cmd.On(host.System()))
	return in
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(_ adapter.Host, in adapter.Installation) []adapter.Patch {
	return []adapter.Patch{{
		File:   in.SettingsFile,
		Apply:  func(data []byte) ([]byte, error) { return withHook(in, a.Info.Name, data) },
		Revert: func(data []byte) ([]byte, error) { return withoutHook(data), nil },
	}}
}

// Examine implements [adapter.Connector].
func (Agent) Examine(adapter.Installation, []byte) adapter.Findings { return adapter.Findings{} }
