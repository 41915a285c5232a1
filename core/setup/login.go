package setup

import (
	"context"

	"skerry/core"
	"skerry/platform/login"
	"skerry/platform/paths"
)

func (s Setup) loginItem(service bool, args ...string) login.Item {
	program, _ := paths.Beside(paths.WindowedFile) // a running program has a path
	return login.Item{
		Service: service, Args: append(append([]string{program}, args...), "--home="+string(s.Home)),
		UserHome: s.Host.UserHome, ConfigHome: s.Host.Getenv("XDG_CONFIG_HOME"),
	}
}

// Service gives the item that runs the core without windows.
func (s Setup) Service() login.Item { return s.loginItem(true, "serve", "--service") }

// StartAtLogin makes the system agree with that setting.
func (s Setup) StartAtLogin(ctx context.Context, on bool) error {
	item := s.loginItem(false)
	change := map[bool]func(context.Context) error{true: item.Install, false: item.Remove}[on]
	if err := change(ctx); err != nil {
		return core.NewMessage("file.unwritable", "File", item.Place(), "Cause", err)
	}
	return nil
}
