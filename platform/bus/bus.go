// Package bus is the connection to a Linux desktop's session bus.
package bus

import (
	"sync"

	"github.com/godbus/dbus/v5"
)

// Session gives the one connection. It never starts a bus: a desktop without one has none of its services.
var Session = sync.OnceValues(func() (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err == nil {
		err = conn.Auth(nil)
	}
	if err == nil {
		err = conn.Hello()
	}
	return conn, err
})
