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

// Picture gives a window as a PNG file. It is drawn apart first, so that nothing which covers it gets into the picture.
func (w Window) Picture() ([]byte, error) {
	d, err := x11.Open()
	if err != nil {
		return nil, err
	}
	defer d.Close() // which undoes the redirection
	if err := composite.Init(d.Conn); err != nil {
		return nil, errors.Join(ErrNoPicture, err)
	}
	window := xproto.Window(w.ID)
	composite.QueryVersion(d.Conn, 0, 4)
	pixmap, err := xproto.NewPixmapId(d.Conn)
	err = errors.Join(err, composite.RedirectWindowChecked(d.Conn, window, composite.RedirectAutomatic).Check())
	if err != nil {
		return nil, errors.Join(ErrNoPicture, err)
	}
	// The new pixmap starts as a copy of the screen, so the window has to draw all of itself.
	xproto.ClearArea(d.Conn, true, window, 0, 0, 0, 0)
	d.Sync()
	time.Sleep(repaintTime)
	composite.NameWindowPixmap(d.Conn, window, pixmap)
	size, err := xproto.GetGeometry(d.Conn, xproto.Drawable(pixmap)).Reply()
	if err != nil || size == nil {
		return nil, errors.Join(ErrNoPicture, err)
	}
	pixels, err := xproto.GetImage(d.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(pixmap), 0, 0, size.Width, size.Height, ^uint32(0)).
		Reply()
	if err != nil || pixels == nil || size.Depth != 24 && size.Depth != 32 {
		return nil, errors.Join(ErrNoPicture, err)
	}
	return FromPixels(pixels.Data, image.Pt(int(size.Width), int(size.Height)))
}
