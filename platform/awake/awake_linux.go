package awake

import (
	"os"

	"github.com/godbus/dbus/v5"
)

// Hold keeps the machine awake until release is called or this process ends. A closed lid still puts it to sleep.
func Hold(why string) (release func(), err error) {
	conn, err := dbus.ConnectSystemBus()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var lock dbus.UnixFD
	logind := conn.Object("org.freedesktop.login1", "/org/freedesktop/login1")
	call := logind.Call("org.freedesktop.login1.Manager.Inhibit", 0, "sleep:idle", "Skerry", why, "block")
	if err := call.Store(&lock); err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(lock), "sleep lock")
	return func() { _ = file.Close() }, nil
}
