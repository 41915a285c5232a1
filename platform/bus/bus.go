// Package bus is the connection to a Linux desktop's session bus.
package bus

import (
	"sync"

	"github.com/godbus/dbus/v5"
)

// Session returns the shared connection. It never starts a bus, because a desktop without a bus has
// none of the services that Skerry would call.
var Session = sync.OnceValues(func() (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return conn, err
	}
	if err := conn.Auth(nil); err != nil {
		return conn, err
	}
	return conn, conn.Hello()
})
