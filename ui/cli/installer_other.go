//go:build !windows

package cli

// installerCommands is empty here, since only Windows has an installer of Skerry's own.
type installerCommands struct{}
