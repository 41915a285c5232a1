//go:build cgo

package desktop

import (
	"os"

	"fyne.io/fyne/v2"
	fynedesktop "fyne.io/fyne/v2/driver/desktop"

	"skerry/core"
	"skerry/platform/desk"
	"skerry/ui/views/launcher"
	"skerry/ui/views/sendfiles"
	"skerry/ui/views/window"
)

const launcherTitle = "Skerry launcher" // window rules go by it, so it is not translated

// launch brings up the bar that starts a session.
func (w *windows) launch() { w.launchIn("") }

// launchIn is launch with a folder chosen, unless that is empty.
func (w *windows) launchIn(folder string) {
	if w.barWindow == nil {
		w.barWindow = w.app.Driver().(fynedesktop.Driver).CreateSplashWindow()
		w.barWindow.SetTitle(launcherTitle)
		w.barWindow.SetCloseIntercept(func() { w.bar.Close() })
		w.barWindow.SetOnDropped(func(_ fyne.Position, items []fyne.URI) { w.bar.Attach(sendfiles.Dropped(items)) })
	}
	if w.bar == nil {
		w.bar = launcher.New(launcher.Host{
			Env:     w.env,
			Palette: w.palette,
			Canvas:  w.barWindow.Canvas(),
			Width:   launcher.Width,
			Resized: w.fitBar,
			Close:   w.hideBar,
			Started: w.started,
			Failed:  w.raiseBar,
		})
		w.barWindow.SetContent(w.bar.Content)
	}
	if folder != "" {
		w.bar.ChooseFolder(folder)
	}
	w.bar.Open()
	w.barWindow.CenterOnScreen()
	w.raiseBar()
	w.barWindow.CenterOnScreen() // a window manager places a new window as it likes
}

func (w *windows) raiseBar() {
	w.barShown = true
	w.raise(w.barWindow)
}

func (w *windows) hideBar() {
	w.barShown = false
	w.barWindow.Hide()
}

// fitBar measures twice, since wrapped text knows its height only once it has its width.
func (w *windows) fitBar() {
	for range 2 {
		w.barWindow.Resize(fyne.NewSize(launcher.Width, w.barWindow.Content().MinSize().Height))
		w.barWindow.Content().Refresh()
	}
}

func (w *windows) started(session core.Session, show bool) {
	w.hideBar()
	if show {
		hasTerminal := !session.Hosting.Structured
		w.open(window.Place{Tab: window.Sessions, Session: session.ID, Terminal: hasTerminal, Typing: true})
	}
}

// raise shows a window and gives it the keyboard. The user has asked for the window, though perhaps with a key that
// went to another program.
func (w *windows) raise(frame fyne.Window) {
	frame.Show()
	frame.RequestFocus()
	desk.Activate(desk.Window{ID: handleOf(frame), PID: os.Getpid()})
}
