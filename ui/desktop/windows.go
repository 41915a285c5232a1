//go:build cgo

package desktop

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/views/launcher"
	"skerry/ui/views/sendfiles"
	"skerry/ui/views/settings"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// windows opens the full window, the launcher's bar and the wizard. None of them is made until it is first shown.
type windows struct {
	app               fyne.App
	env               widgets.Env
	palette           *theme.Palette
	visibilityChanged func()
	// sessionDrawn is the full window's OnSessionDrawn.
	sessionDrawn func(chosen bool)
	screenSize   func() fyne.Size

	layout                  *window.Layout
	layoutPath, savedLayout string
	saving                  widgets.Alarm
	userScale               float64 // the scale that the user has set for all Fyne programs

	wizardShown, barShown bool

	barWindow fyne.Window
	bar       *launcher.Bar

	full     fyne.Window
	view     *window.View
	shown    bool // the full window is on screen
	attended bool // and the user is in front of it
	snapshot *core.Snapshot
}

func newWindows(a fyne.App, env widgets.Env, visibilityChanged func()) *windows {
	w := &windows{app: a, env: env, visibilityChanged: visibilityChanged}
	w.env.Jump = w.jump
	return w
}

// applyTheme follows the theme setting and the system's preference.
func (w *windows) applyTheme(setting string) {
	palette := theme.Choose(setting, w.app.Settings().ThemeVariant())
	if palette == w.palette {
		return
	}
	w.palette = palette
	w.bar = nil
	if w.barWindow != nil {
		w.hideBar()
	}
	w.app.Settings().SetTheme(theme.Theme{Palette: palette})
	if w.view != nil {
		w.view.Close()
		w.buildView(w.view.Place())
	}
}

func (w *windows) buildView(place window.Place) {
	w.view = window.New(window.Host{
		Env:        w.env,
		Palette:    w.palette,
		Canvas:     w.full.Canvas(),
		Layout:     w.layout,
		Rearranged: w.rearranged,
		Zoom:       w.zoom,
		Launch:     w.launch,
		LaunchIn:   w.launchIn,
		Quit:       w.askToQuit,
	})
	w.view.OnSessionDrawn = w.sessionDrawn
	w.view.Attend(w.attended)
	w.full.SetContent(w.view.Content)
	w.view.Open(place)
	w.render(w.snapshot)
}

func (w *windows) render(snapshot *core.Snapshot) {
	w.snapshot = snapshot
	if w.shown {
		w.view.Render(snapshot)
	}
}

func (w *windows) open(place window.Place) {
	w.shown = true
	if w.full == nil {
		w.full = w.app.NewWindow("Skerry")
		w.full.SetPadded(false)
		w.full.SetCloseIntercept(w.hide)
		w.full.SetOnDropped(func(_ fyne.Position, items []fyne.URI) { w.view.Offer(sendfiles.Dropped(items)) })
		w.buildView(place)
		w.full.Resize(w.startingSize())
		w.full.CenterOnScreen()
	} else {
		w.view.Render(w.snapshot)
		w.view.Open(place)
	}
	w.raise(w.full)
	w.visibilityChanged()
}

func (w *windows) hide() {
	w.saveLayout()
	w.shown = false
	w.view.Close()
	w.full.Hide()
	w.visibilityChanged()
}

func (w *windows) openWizard(first *core.Snapshot) {
	frame := w.app.NewWindow(translations.T("wizard.welcome"))
	wizard := settings.NewWizard(settings.WizardHost{
		Env:        w.env,
		Palette:    w.palette,
		Shortcuts:  first.Settings.Shortcuts,
		UserHome:   first.UserHome,
		Close:      frame.Close,
		Launch:     w.launch,
		OpenWindow: func() { w.open(window.Place{Tab: window.Sessions}) },
	})
	frame.SetPadded(false)
	frame.SetContent(wizard.Content)
	frame.SetCloseIntercept(wizard.Finish)
	frame.Resize(fyne.NewSize(680, 540))
	frame.CenterOnScreen()
	frame.SetOnClosed(func() { w.wizardShown = false })
	w.wizardShown = true
	frame.Show()
}
