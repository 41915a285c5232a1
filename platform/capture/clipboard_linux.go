package capture

import (
	"bytes"
	"time"

	"github.com/jezek/xgb/xproto"

	"skerry/platform/x11"
)

const (
	// ownerTime is how long the clipboard's owner has to hand the image over.
	ownerTime = 5 * time.Second
	pollEvery = 5 * time.Millisecond
)

// Clipboard returns the PNG image on the clipboard.
func Clipboard() ([]byte, error) {
	d, err := x11.Open()
	if err != nil {
		return nil, err
	}
	defer d.Close()
	window, err := xproto.NewWindowId(d.Conn)
	if err != nil {
		return nil, err
	}
	// The clipboard's owner puts the image in a property of this invisible window.
	const x, y, width, height, border = 0, 0, 1, 1, 0
	xproto.CreateWindow(d.Conn, 0, window, d.Root, x, y, width, height, border,
		xproto.WindowClassInputOnly, 0, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	property := d.Atom("SKERRY_CLIPBOARD")
	xproto.ConvertSelection(d.Conn, window, d.Atom("CLIPBOARD"), d.Atom("image/png"), property, xproto.TimeCurrentTime)
	image := receive(d, window, property)
	if !bytes.HasPrefix(image, []byte("\x89PNG")) {
		return nil, ErrNoImage
	}
	return image, nil
}

// receive reads a selection from a property. A large selection comes in parts, the last of which is empty.
func receive(d *x11.Display, window xproto.Window, property xproto.Atom) (whole []byte) {
	inParts := false
	deadline := time.Now().Add(ownerTime)
	for time.Now().Before(deadline) && len(whole) <= maxClipboard {
		event, _ := d.PollForEvent()
		if event == nil {
			time.Sleep(pollEvery)
			continue
		}
		_, answered := event.(xproto.SelectionNotifyEvent)
		changed, _ := event.(xproto.PropertyNotifyEvent)
		nextPart := inParts && changed.Atom == property && changed.State == xproto.PropertyNewValue
		if !answered && !nextPart {
			continue
		}
		request := xproto.GetProperty(d.Conn, true, window, property, xproto.GetPropertyTypeAny, 0, maxClipboard/4)
		part, err := request.Reply()
		switch {
		case err != nil || part == nil || part.BytesAfter > 0:
			return nil
		case answered && part.Type == d.Atom("INCR"):
			inParts = true
		case answered || len(part.Value) == 0:
			return append(whole, part.Value...)
		default:
			whole = append(whole, part.Value...)
		}
	}
	return nil
}
