package login

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"skerry/platform/process"
)

const runKey = `Software\Microsoft\Windows\CurrentVersion\Run`

func (i Item) name() string {
	if i.Service {
		return "Skerry service"
	}
	return "Skerry"
}

// Place says where the item is kept.
func (i Item) Place() string { return `HKCU\` + runKey + `\` + i.name() }

func withKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}

// Installed reports whether this installation's item is in place.
func (i Item) Installed() (installed bool) {
	_ = withKey(func(key registry.Key) error {
		line, _, err := key.GetStringValue(i.name())
		installed = strings.HasSuffix(line, " "+windows.EscapeArg(i.identity()))
		return err
	})
	return installed
}

// Install adds the item or brings it up to date, and starts a service.
func (i Item) Install(ctx context.Context) error {
	line := windows.ComposeCommandLine(i.Args)
	err := withKey(func(key registry.Key) error { return key.SetStringValue(i.name(), line) })
	if err == nil && i.Service {
		err = i.Start(ctx)
	}
	return err
}

// Start starts a service. If the service is already running, the second copy exits by itself.
func (i Item) Start(context.Context) error { return process.Detach(i.Args[0], i.Args[1:]...) }

// Remove removes the item if it is installed. A service keeps running until it is told to quit.
func (i Item) Remove(context.Context) error {
	if !i.Installed() {
		return nil
	}
	return withKey(func(key registry.Key) error { return key.DeleteValue(i.name()) })
}

// Linger fails, because on Windows only an administrator's service outlives a login.
func Linger(context.Context) error { return errors.ErrUnsupported }
