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

// Installed reports whether this very item is there.
func (i Item) Installed() bool {
	text, _ := os.ReadFile(i.Place())
	return strings.Contains(string(text), plistWord(i.identity()))
}

func domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

// unload waits, since launchd refuses to load a job that is still leaving.
func (i Item) unload(ctx context.Context) {
	job := domain() + "/" + i.Label()
	_ = run(ctx, "/bin/launchctl", "bootout", job) // or it is not loaded
	for try := 0; try < 50 && run(ctx, "/bin/launchctl", "print", job) == nil; try++ {
		time.Sleep(100 * time.Millisecond)
	}
}

// Install adds it or brings it up to date, and starts a service afresh. A failure leaves nothing.
func (i Item) Install(ctx context.Context) error {
	err := files.Replace(i.Place(), []byte(i.Plist()), 0o600)
	if err == nil && i.Service {
		i.unload(ctx)
		err = run(ctx, "/bin/launchctl", "bootstrap", domain(), i.Place())
		if err != nil {
			err = errors.Join(err, i.Remove(ctx))
		}
	}
	return err
}

// Start starts a service, unless it runs.
func (i Item) Start(ctx context.Context) error {
	return run(ctx, "/bin/launchctl", "kickstart", domain()+"/"+i.Label())
}

// Remove takes it away if it is there, and stops a service.
func (i Item) Remove(ctx context.Context) error {
	if !i.Installed() {
		return nil
	} else if i.Service {
		i.unload(ctx)
	}
	return os.Remove(i.Place())
}

// Linger fails: only an administrator's daemon outlives a login here.
func Linger(context.Context) error { return errors.ErrUnsupported }
