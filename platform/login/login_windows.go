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
	return map[bool]string{false: "Skerry", true: "Skerry service"}[i.Service]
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

// Installed reports whether this very item is there.
func (i Item) Installed() (there bool) {
	_ = withKey(func(key registry.Key) error {
		line, _, err := key.GetStringValue(i.name())
		there = strings.HasSuffix(line, " "+windows.EscapeArg(i.identity()))
		return err
	})
	return there
}

// Install adds it or brings it up to date, and starts a service.
func (i Item) Install(ctx context.Context) error {
	err := withKey(
		func(key registry.Key) error { return key.SetStringValue(i.name(), windows.ComposeCommandLine(i.Args)) },
	)
	if err == nil && i.Service {
		err = i.Start(ctx)
	}
	return err
}

// Start starts a service. A second one leaves by itself.
func (i Item) Start(context.Context) error { return process.Detach(i.Args[0], i.Args[1:]...) }

// Remove takes it away if it is there. A service runs on until it is told to quit.
func (i Item) Remove(context.Context) error {
	if !i.Installed() {
		return nil
	}
	return withKey(func(key registry.Key) error { return key.DeleteValue(i.name()) })
}

// Linger fails: only an administrator's service outlives a login here.
func Linger(context.Context) error { return errors.ErrUnsupported }
