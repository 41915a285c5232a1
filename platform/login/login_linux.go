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
	name := map[bool]string{false: "autostart/skerry.desktop", true: "systemd/user/" + unitName}[i.Service]
	return filepath.Join(cmp.Or(i.ConfigHome, filepath.Join(i.UserHome, ".config")), name)
}

// Installed reports whether this very item is there.
func (i Item) Installed() bool {
	text, _ := os.ReadFile(i.Place())
	return strings.Contains(
		string(text),
		map[bool]string{false: desktopWord(i.identity()), true: unitWord(i.identity())}[i.Service],
	)
}

func systemctl(ctx context.Context, args ...string) error {
	return run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

// Install adds it or brings it up to date, and starts a service afresh. A failure leaves nothing.
func (i Item) Install(ctx context.Context) error {
	if !i.Service {
		return files.Replace(i.Place(), []byte(i.DesktopEntry()), 0o600)
	}
	err := files.Replace(i.Place(), []byte(i.Unit()), 0o600)
	for _, args := range [][]string{{"daemon-reload"}, {"enable", unitName}, {"restart", unitName}} {
		if err == nil {
			err = systemctl(ctx, args...)
		}
	}
	if err != nil {
		_ = i.Remove(ctx) // the first error is the one to tell
	}
	return err
}

// Start starts a service, unless it runs.
func (Item) Start(ctx context.Context) error { return systemctl(ctx, "start", unitName) }

// Remove takes it away if it is there, and stops a service.
func (i Item) Remove(ctx context.Context) (err error) {
	if !i.Installed() {
		return nil
	} else if i.Service {
		err = systemctl(ctx, "disable", "--now", unitName)
	}
	return errors.Join(err, os.Remove(i.Place()))
}

// Linger has the user's services start at boot, and go on after they log out.
func Linger(ctx context.Context) error { return run(ctx, "loginctl", "enable-linger") }
