package idle

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/screensaver"
	"github.com/jezek/xgb/xproto"

	"skerry/platform/bus"
	"skerry/platform/x11"
)

// For gives how long there has been no key or pointer, and whether the screen is locked or saved. An error is about the first only.
func For() (idle time.Duration, locked bool, err error) {
	idle, locked, err = fromX11()
	for service, path := range map[string]dbus.ObjectPath{"org.freedesktop.ScreenSaver": "/ScreenSaver", "org.gnome.ScreenSaver": "/org/gnome/ScreenSaver"} {
		var active bool
		locked = locked || ask(service, path, "GetActive", &active) && active
	}
	if ms := uint64(0); ask("org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "GetIdletime", &ms) {
		return time.Duration(ms) * time.Millisecond, locked, nil
	}
	return idle, locked, err
}

func fromX11() (idle time.Duration, saved bool, err error) {
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		return 0, false, errors.New("XWayland hears only of its own windows' input")
	}
	display, err := x11.Shared()
	if err == nil {
		err = screensaver.Init(display.Conn)
	}
	if err != nil {
		return 0, false, err
	}
	info, err := screensaver.QueryInfo(display.Conn, xproto.Drawable(display.Root)).Reply()
	if info == nil {
		return 0, false, errors.Join(err, os.ErrClosed)
	}
	return time.Duration(info.MsSinceUserInput) * time.Millisecond, info.State == screensaver.StateOn, nil
}

func ask(service string, path dbus.ObjectPath, method string, answer any) bool {
	conn, err := bus.Session()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return err == nil &&
		conn.Object(service, path).CallWithContext(ctx, service+"."+method, dbus.FlagNoAutoStart).Store(answer) == nil
}
