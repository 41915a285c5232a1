package capture

import (
	"errors"
	"image"
	"time"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/xproto"

	"skerry/platform/x11"
)

// repaintTime is how long a covered window gets to draw the parts that were hidden.
const repaintTime = 400 * time.Millisecond

// Picture returns a window as a PNG file. The window is first drawn off screen, so that nothing that
// covers it gets into the picture.
func (w Window) Picture() ([]byte, error) {
	d, err := x11.Open()
	if err != nil {
		return nil, err
	}
	defer d.Close() // closing undoes the redirection
	if err := composite.Init(d.Conn); err != nil {
		return nil, errors.Join(ErrNoPicture, err)
	}
	window := xproto.Window(w.ID)
	composite.QueryVersion(d.Conn, 0, 4)
	pixmap, err := xproto.NewPixmapId(d.Conn)
	redirectErr := composite.RedirectWindowChecked(d.Conn, window, composite.RedirectAutomatic).Check()
	if err := errors.Join(err, redirectErr); err != nil {
		return nil, errors.Join(ErrNoPicture, err)
	}
	// The new pixmap starts as a copy of the screen, so the window has to draw all of itself.
	xproto.ClearArea(d.Conn, true, window, 0, 0, 0, 0)
	d.Sync()
	time.Sleep(repaintTime)
	composite.NameWindowPixmap(d.Conn, window, pixmap)
	return encode(d, xproto.Drawable(pixmap))
}

// encode returns a pixmap as a PNG file.
func encode(d *x11.Display, pixmap xproto.Drawable) ([]byte, error) {
	size, err := xproto.GetGeometry(d.Conn, pixmap).Reply()
	if err != nil || size == nil {
		return nil, errors.Join(ErrNoPicture, err)
	}
	const allPlanes = ^uint32(0)
	request := xproto.GetImage(d.Conn, xproto.ImageFormatZPixmap, pixmap, 0, 0, size.Width, size.Height, allPlanes)
	pixels, err := request.Reply()
	trueColour := size.Depth == 24 || size.Depth == 32
	if err != nil || pixels == nil || !trueColour {
		return nil, errors.Join(ErrNoPicture, err)
	}
	return FromPixels(pixels.Data, image.Pt(int(size.Width), int(size.Height)))
}
