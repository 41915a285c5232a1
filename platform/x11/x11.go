// Package x11 is the connection to the X server that the window code shares.
package x11

import (
	"io"
	"log"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// A Display is a connection to the X server.
type Display struct {
	*xgb.Conn
	Root  xproto.Window
	atoms sync.Map
}

// Shared returns the connection for all code that needs no events of its own. The overlay reads this
// connection's events.
var Shared = sync.OnceValues(Open)

// Open connects to the display that the environment names.
func Open() (*Display, error) {
	xgb.Logger = log.New(io.Discard, "", 0) // xgb warns of a missing authority file, which is normal
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, err
	}
	return &Display{Conn: conn, Root: xproto.Setup(conn).DefaultScreen(conn).Root}, nil
}

// Atom returns the server's number for a name, or 0 if the server has gone.
func (d *Display) Atom(name string) xproto.Atom {
	if atom, known := d.atoms.Load(name); known {
		return atom.(xproto.Atom)
	}
	reply, err := xproto.InternAtom(d.Conn, false, uint16(len(name)), name).Reply()
	if err != nil || reply == nil {
		return 0
	}
	d.atoms.Store(name, reply.Atom)
	return reply.Atom
}

// Numbers reads a property that is a list of 32-bit values.
func (d *Display) Numbers(window xproto.Window, property string) []uint32 {
	reply, err := xproto.GetProperty(d.Conn, false, window, d.Atom(property), xproto.GetPropertyTypeAny, 0, 4096).Reply()
	if err != nil || reply == nil || reply.Format != 32 {
		return nil
	}
	numbers := make([]uint32, reply.ValueLen)
	for i := range numbers {
		numbers[i] = xgb.Get32(reply.Value[4*i:])
	}
	return numbers
}

// SetNumbers writes a property that is a list of 32-bit values.
func (d *Display) SetNumbers(window xproto.Window, property string, kind xproto.Atom, numbers ...uint32) {
	data := make([]byte, 4*len(numbers))
	for i, number := range numbers {
		xgb.Put32(data[4*i:], number)
	}
	xproto.ChangeProperty(d.Conn, xproto.PropModeReplace, window, d.Atom(property), kind, 32, uint32(len(numbers)), data)
}
