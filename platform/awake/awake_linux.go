// Package awake keeps the machine from going to sleep by itself.
package awake

import (
	"os"

	"github.com/godbus/dbus/v5"
)

// Hold lasts until release is called or this process ends. A closed lid still puts the machine to sleep.
func Hold(why string) (release func(), err error) {
	conn, err := dbus.ConnectSystemBus()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var lock dbus.UnixFD
	err = conn.Object("org.freedesktop.login1", "/org/freedesktop/login1").
		Call("org.freedesktop.login1.Manager.Inhibit", 0, "sleep:idle", "Skerry", why, "block").
		Store(&lock)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(lock), "sleep lock")
	return func() { _ = file.Close() }, nil
}
