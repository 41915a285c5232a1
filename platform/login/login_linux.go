package login

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"skerry/platform/files"
)

const unitName = "skerry.service"

// Place says where the item is kept.
func (i Item) Place() string {
	config := cmp.Or(i.ConfigHome, filepath.Join(i.UserHome, ".config"))
	if i.Service {
		return filepath.Join(config, "systemd", "user", unitName)
	}
	return filepath.Join(config, "autostart", "skerry.desktop")
}

// Installed reports whether this installation's item is in place.
func (i Item) Installed() bool {
	quote := desktopWord
	if i.Service {
		quote = unitWord
	}
	text, _ := os.ReadFile(i.Place())
	return strings.Contains(string(text), quote(i.identity()))
}

func systemctl(ctx context.Context, args ...string) error {
	return run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

// Install adds the item or brings it up to date, and starts a service afresh. A failure leaves nothing behind.
func (i Item) Install(ctx context.Context) error {
	if !i.Service {
		return files.Replace(i.Place(), []byte(i.DesktopEntry()), 0o600)
	}
	err := i.installService(ctx)
	if err != nil {
		_ = i.Remove(ctx) // the first error is the one to report
	}
	return err
}

func (i Item) installService(ctx context.Context) error {
	if err := files.Replace(i.Place(), []byte(i.Unit()), 0o600); err != nil {
		return err
	}
	if err := systemctl(ctx, "daemon-reload"); err != nil {
		return err
	}
	if err := systemctl(ctx, "enable", unitName); err != nil {
		return err
	}
	return systemctl(ctx, "restart", unitName)
}

// Start starts a service, unless it is running.
func (Item) Start(ctx context.Context) error { return systemctl(ctx, "start", unitName) }

// Remove removes the item if it is installed, and stops a service.
func (i Item) Remove(ctx context.Context) (err error) {
	if !i.Installed() {
		return nil
	}
	if i.Service {
		err = systemctl(ctx, "disable", "--now", unitName)
	}
	return errors.Join(err, os.Remove(i.Place()))
}

// Linger has the user's services start at boot, and go on after they log out.
func Linger(ctx context.Context) error { return run(ctx, "loginctl", "enable-linger") }
