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

// For returns how long there has been no input, and whether the screen is locked or the screen saver
// is on. An error means only that the idle time is not known.
func For() (idle time.Duration, locked bool, err error) {
	idle, locked, err = fromX11()
	locked = locked || saverActive("org.freedesktop.ScreenSaver", "/ScreenSaver")
	locked = locked || saverActive("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver")
	var ms uint64
	if ask("org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "GetIdletime", &ms) {
		return time.Duration(ms) * time.Millisecond, locked, nil
	}
	return idle, locked, err
}

func saverActive(service string, path dbus.ObjectPath) bool {
	var active bool
	answered := ask(service, path, "GetActive", &active)
	return answered && active
}

func fromX11() (idle time.Duration, saverOn bool, err error) {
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

// ask calls a method of a service on the session bus, and reports whether it has stored an answer.
func ask(service string, path dbus.ObjectPath, method string, answer any) bool {
	conn, err := bus.Session()
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	call := conn.Object(service, path).CallWithContext(ctx, service+"."+method, dbus.FlagNoAutoStart)
	return call.Store(answer) == nil
}
