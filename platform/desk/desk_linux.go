package desk

import (
	"image"
	"iter"
	"slices"

	"github.com/jezek/xgb/xproto"

	"skerry/platform/x11"
)

// Check returns an error if there is no desktop.
func Check() error {
	_, err := x11.Shared()
	return err
}

// Windows returns the desktop's windows, frontmost first.
func Windows() iter.Seq[Window] {
	return func(yield func(Window) bool) {
		d, err := x11.Shared()
		if err != nil {
			return
		}
		for _, id := range slices.Backward(d.Numbers(d.Root, "_NET_CLIENT_LIST_STACKING")) {
			if w, ordinary := describe(d, xproto.Window(id)); ordinary && !yield(w) {
				return
			}
		}
	}
}

// describe looks a window up. A dock, the desktop itself and a window that has gone are not ordinary.
func describe(d *x11.Display, id xproto.Window) (w Window, ordinary bool) {
	has := func(property string, names ...string) bool {
		held := d.Numbers(id, property)
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(held, uint32(d.Atom(name))) })
	}
	attributes, _ := xproto.GetWindowAttributes(d.Conn, id).Reply()
	size, _ := xproto.GetGeometry(d.Conn, xproto.Drawable(id)).Reply()
	at, _ := xproto.TranslateCoordinates(d.Conn, id, d.Root, 0, 0).Reply()
	gone := attributes == nil || size == nil || at == nil
	if gone || has("_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_DOCK", "_NET_WM_WINDOW_TYPE_DESKTOP") {
		return w, false
	}
	return Window{
		ID:         uintptr(id),
		PID:        ownerOf(d, id),
		Bounds:     image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(at.DstX), int(at.DstY))),
		Shown:      attributes.MapState == xproto.MapStateViewable,
		FullScreen: has("_NET_WM_STATE", "_NET_WM_STATE_FULLSCREEN"),
	}, true
}

func ownerOf(d *x11.Display, id xproto.Window) int {
	if pids := d.Numbers(id, "_NET_WM_PID"); len(pids) > 0 {
		return int(pids[0])
	}
	return 0
}

// Title returns a window's title, or "".
func Title(w Window) string {
	d, _ := x11.Shared() // cannot fail, because this connection has listed the window
	window := xproto.Window(w.ID)
	for _, property := range []string{"_NET_WM_NAME", "WM_NAME"} {
		request := xproto.GetProperty(d.Conn, false, window, d.Atom(property), xproto.GetPropertyTypeAny, 0, 256)
		reply, err := request.Reply()
		if err == nil && reply != nil && len(reply.Value) > 0 {
			return string(reply.Value)
		}
	}
	return ""
}

// ActivePID returns the process that owns the window in front, or 0.
func ActivePID() int {
	d, err := x11.Shared()
	if err != nil {
		return 0
	}
	active := d.Numbers(d.Root, "_NET_ACTIVE_WINDOW")
	if len(active) == 0 {
		return 0
	}
	return ownerOf(d, xproto.Window(active[0]))
}

// Activate has the window manager show a window and give it the keyboard, as a pager would.
func Activate(w Window) {
	const fromPager = 2
	d, _ := x11.Shared() // cannot fail, because there already is a window
	event := xproto.ClientMessageEvent{
		Format: 32,
		Window: xproto.Window(w.ID),
		Type:   d.Atom("_NET_ACTIVE_WINDOW"),
		Data:   xproto.ClientMessageDataUnionData32New([]uint32{fromPager, 0, 0, 0, 0}),
	}
	const mask = xproto.EventMaskSubstructureNotify | xproto.EventMaskSubstructureRedirect
	_ = xproto.SendEventChecked(d.Conn, false, d.Root, mask, string(event.Bytes())).Check()
}
