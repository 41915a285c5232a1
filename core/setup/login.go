package setup

import (
	"context"

	"skerry/core"
	"skerry/platform/login"
	"skerry/platform/paths"
)

func (s Setup) loginItem(service bool, args ...string) login.Item {
	program, _ := paths.Beside(paths.WindowedFile) // A running program has a path, so this does not fail.
	command := append([]string{program}, args...)
	command = append(command, "--home="+string(s.Home))
	return login.Item{
		Service:    service,
		Args:       command,
		UserHome:   s.Host.UserHome,
		ConfigHome: s.Host.Getenv("XDG_CONFIG_HOME"),
	}
}

// Service returns the login item that runs the core without windows.
func (s Setup) Service() login.Item { return s.loginItem(true, "serve", "--service") }

// StartAtLogin installs or removes the login item that starts the app.
func (s Setup) StartAtLogin(ctx context.Context, on bool) error {
	item := s.loginItem(false)
	change := item.Remove
	if on {
		change = item.Install
	}
	if err := change(ctx); err != nil {
		return core.NewMessage("file.unwritable", "File", item.Place(), "Cause", err)
	}
	return nil
}
