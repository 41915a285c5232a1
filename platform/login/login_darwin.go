package login

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"skerry/platform/files"
)

// Place says where the item is kept.
func (i Item) Place() string {
	return filepath.Join(i.UserHome, "Library", "LaunchAgents", i.Label()+".plist")
}

// Installed reports whether this installation's item is in place.
func (i Item) Installed() bool {
	text, _ := os.ReadFile(i.Place())
	return strings.Contains(string(text), plistWord(i.identity()))
}

func domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

// unload unloads the item's job and waits for it to go, because launchd refuses to load a job that is still leaving.
func (i Item) unload(ctx context.Context) {
	job := domain() + "/" + i.Label()
	_ = run(ctx, "/bin/launchctl", "bootout", job) // this fails if the job is not loaded
	for try := 0; try < 50 && run(ctx, "/bin/launchctl", "print", job) == nil; try++ {
		time.Sleep(100 * time.Millisecond)
	}
}

// Install adds the item or brings it up to date, and starts a service afresh. A failure leaves nothing behind.
func (i Item) Install(ctx context.Context) error {
	if err := files.Replace(i.Place(), []byte(i.Plist()), 0o600); err != nil {
		return err
	}
	if !i.Service {
		return nil
	}
	i.unload(ctx)
	if err := run(ctx, "/bin/launchctl", "bootstrap", domain(), i.Place()); err != nil {
		return errors.Join(err, i.Remove(ctx))
	}
	return nil
}

// Start starts a service, unless it is running.
func (i Item) Start(ctx context.Context) error {
	return run(ctx, "/bin/launchctl", "kickstart", domain()+"/"+i.Label())
}

// Remove removes the item if it is installed, and stops a service.
func (i Item) Remove(ctx context.Context) error {
	if !i.Installed() {
		return nil
	}
	if i.Service {
		i.unload(ctx)
	}
	return os.Remove(i.Place())
}

// Linger fails, because on macOS only an administrator's daemon outlives a login.
func Linger(context.Context) error { return errors.ErrUnsupported }
