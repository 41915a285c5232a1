package notify

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"skerry/platform/bus"
)

const (
	service  = "org.freedesktop.Notifications"
	object   = "/org/freedesktop/Notifications"
	callTime = 3 * time.Second
)

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Show shows a notification. Its title and body are plain text. Calling withdraw takes it away.
func Show(title, body string) (withdraw func(), err error) {
	conn, err := bus.Session()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTime)
	defer cancel()
	server := conn.Object(service, object)
	var capabilities []string
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return nil, err
	}
	if slices.Contains(capabilities, "body-markup") {
		body = markup.Replace(body)
	}
	const replacesNone, defaultTimeout = uint32(0), int32(-1)
	var id uint32
	err = server.CallWithContext(ctx, service+".Notify", 0,
		"Skerry", replacesNone, "", title, body, []string{}, map[string]dbus.Variant{}, defaultTimeout).Store(&id)
	return func() { server.Go(service+".CloseNotification", dbus.FlagNoReplyExpected, nil, id) }, err
}

// TrayPossible reports whether a tray icon can be offered. The tray itself may start later.
func TrayPossible() bool {
	_, err := bus.Session()
	return err == nil
}

// WatchTray reports whether a tray is there to show the icon, and calls changed when a tray comes or goes.
func WatchTray(changed func(present bool)) (present bool) {
	const tray = "org.kde.StatusNotifierWatcher"
	conn, err := bus.Session()
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTime)
	defer cancel()
	signals := make(chan *dbus.Signal, 8)
	conn.Signal(signals)
	_ = conn.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, tray))
	go func() {
		for signal := range signals {
			if len(signal.Body) == 3 && signal.Body[0] == tray {
				changed(signal.Body[2] != "") // the name's new owner, if it has any
			}
		}
	}()
	_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, tray).Store(&present)
	return present
}
