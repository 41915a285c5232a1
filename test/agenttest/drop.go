package agenttest

import (
	"fmt"
	"net/url"

	"github.com/jezek/xgb/xproto"
)

// Drop drags files onto a window, as a file manager would, in the XDND protocol.
func (d *Desktop) Drop(title string, paths ...string) {
	d.T.Helper()
	var target xproto.Window
	_, err := fmt.Sscan(d.Window(title), &target)
	Must(d.T, err)
	atom := func(name string) xproto.Atom {
		reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
		Must(d.T, err)
		return reply.Atom
	}
	source, err := xproto.NewWindowId(d.conn)
	Must(d.T, err)
	xproto.CreateWindow(
		d.conn,
		0,
		source,
		xproto.Setup(d.conn).DefaultScreen(d.conn).Root,
		0,
		0,
		1,
		1,
		0,
		xproto.WindowClassInputOnly,
		0,
		0,
		nil,
	)
	xproto.SetSelectionOwner(d.conn, source, atom("XdndSelection"), xproto.TimeCurrentTime)
	say := func(message string, data ...uint32) {
		event := xproto.ClientMessageEvent{
			Format: 32,
			Window: target,
			Type:   atom(message),
			Data:   xproto.ClientMessageDataUnionData32New(append([]uint32{uint32(source)}, data...)),
		}
		xproto.SendEvent(d.conn, false, target, 0, string(event.Bytes()))
	}
	const version = 5 << 24
	at := d.Frame(title).Min
	say("XdndEnter", version, uint32(atom("text/uri-list")), 0, 0)
	say("XdndPosition", 0, uint32(at.X+10)<<16|uint32(at.Y+10), 0, uint32(atom("XdndActionCopy")))
	say("XdndDrop", 0, 0, 0, 0)

	var request xproto.SelectionRequestEvent
	Eventually(d.T, title+" asks for the files", func() (asked bool) {
		event, _ := d.conn.PollForEvent()
		request, asked = event.(xproto.SelectionRequestEvent)
		return asked
	})
	list := ""
	for _, path := range paths {
		list += (&url.URL{Scheme: "file", Path: path}).String() + "\r\n"
	}
	xproto.ChangeProperty(
		d.conn,
		xproto.PropModeReplace,
		request.Requestor,
		request.Property,
		request.Target,
		8,
		uint32(len(list)),
		[]byte(list),
	)
	ready := xproto.SelectionNotifyEvent{
		Time:      request.Time,
		Requestor: request.Requestor,
		Selection: request.Selection,
		Target:    request.Target,
		Property:  request.Property,
	}
	Must(d.T, xproto.SendEventChecked(d.conn, false, request.Requestor, 0, string(ready.Bytes())).Check())
}
