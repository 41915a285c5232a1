package hotkey

import (
	"os"

	"skerry/platform/bus"
	"skerry/platform/x11"
)

// Listen returns a listener, which calls remapped when the keyboard's layout changes so that the caller can bind again.
// Under Wayland it uses the portal, because there an X11 grab gets only what is typed into other X11 windows.
func Listen(pressed func(name string), remapped func()) (Listener, error) {
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		conn, err := bus.Session()
		if err != nil {
			return nil, err
		}
		return onPortal(conn, pressed)
	}
	display, err := x11.Open()
	if err != nil {
		return nil, err
	}
	return onX11(display, pressed, remapped), nil
}
