//go:build cgo

package desktop

import (
	"io"

	"skerry/ui/views/window"
)

func (w *windows) quitting() window.Quitting {
	var what window.Quitting
	_, what.CoreStays = w.env.Client.(io.Closer) // the client is a connection to another process
	for _, session := range w.snapshot.Sessions {
		if session.Live() && session.Hosting.EndsWithSkerry && !what.CoreStays {
			what.Sessions++
		}
	}
	return what
}

// quit ends the app. It asks first if sessions would end with the app.
func (w *windows) quit() {
	if w.quitting().Sessions == 0 {
		w.quitNow()
		return
	}
	w.open(window.Place{Tab: window.Sessions})
	w.askToQuit()
}

func (w *windows) askToQuit() { w.view.ConfirmQuit(w.quitting(), w.quitNow) }

func (w *windows) quitNow() {
	if w.shown {
		w.hide() // which saves what the window remembers
	}
	w.app.Quit()
}
