package agenttest

import (
	"fmt"
	"net/url"

	"github.com/jezek/xgb/xproto"
)

// Drop drags files onto a window with the XDND protocol, as a file manager would.
func (d *Desktop) Drop(title string, paths ...string) {
	d.T.Helper()
	var target xproto.Window
	_, err := fmt.Sscan(d.Window(title), &target)
	Must(d.T, err)
	// The source of the drag is an invisible window of one pixel.
	source, err := xproto.NewWindowId(d.conn)
	Must(d.T, err)
	xproto.CreateWindow(d.conn, 0, source, d.root(), 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	xproto.SetSelectionOwner(d.conn, source, d.atom("XdndSelection"), xproto.TimeCurrentTime)
	send := func(message string, data ...uint32) {
		event := xproto.ClientMessageEvent{
			Format: 32,
			Window: target,
			Type:   d.atom(message),
			Data:   xproto.ClientMessageDataUnionData32New(append([]uint32{uint32(source)}, data...)),
		}
		xproto.SendEvent(d.conn, false, target, 0, string(event.Bytes()))
	}
	const version = 5 << 24
	corner := d.Frame(title).Min
	position := uint32(corner.X+10)<<16 | uint32(corner.Y+10)
	send("XdndEnter", version, uint32(d.atom("text/uri-list")), 0, 0)
	send("XdndPosition", 0, position, 0, uint32(d.atom("XdndActionCopy")))
	send("XdndDrop", 0, 0, 0, 0)

	var request xproto.SelectionRequestEvent
	Eventually(d.T, title+" asks for the files", func() (asked bool) {
		event, _ := d.conn.PollForEvent()
		request, asked = event.(xproto.SelectionRequestEvent)
		return asked
	})
	d.handOverFiles(request, paths)
}

// handOverFiles answers a window's request for the dropped files with a list of their URIs.
func (d *Desktop) handOverFiles(request xproto.SelectionRequestEvent, paths []string) {
	d.T.Helper()
	var list []byte
	for _, path := range paths {
		uri := url.URL{Scheme: "file", Path: path}
		list = append(list, uri.String()+"\r\n"...)
	}
	const bitsPerItem = 8
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, request.Requestor, request.Property, request.Target,
		bitsPerItem, uint32(len(list)), list)
	ready := xproto.SelectionNotifyEvent{
		Time:      request.Time,
		Requestor: request.Requestor,
		Selection: request.Selection,
		Target:    request.Target,
		Property:  request.Property,
	}
	Must(d.T, xproto.SendEventChecked(d.conn, false, request.Requestor, 0, string(ready.Bytes())).Check())
}
