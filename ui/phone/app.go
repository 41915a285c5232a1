//go:build mobile || android || ios

package phone

import (
	"context"
	"io"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/driver/mobile"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/storage"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const appID = "app.skerry.mobile"

// A shell is the app around its view. Its methods run on Fyne's goroutine.
type shell struct {
	app          fyne.App
	window       fyne.Window
	env          widgets.Env
	view         *View
	snapshot     *core.Snapshot
	stopWatching context.CancelFunc
}

// Run shows the app. connect must make a client that keeps its files in folder. The first of args, if any, is a
// pairing link.
func Run(args []string, connect func(ctx context.Context, folder string) (core.Client, error)) {
	theme.Touch = true
	app.SetMetadata(fyne.AppMetadata{
		ID:         appID,
		Name:       "Skerry",
		Version:    core.Version,
		Migrations: map[string]bool{"fyneDo": true},
	})
	s := &shell{app: app.NewWithID(appID), stopWatching: func() {}}
	translations.Prefer(lang.SystemLocale().String())
	s.window = s.app.NewWindow("Skerry")
	s.window.SetPadded(false)
	s.env = widgets.Env{Loop: widgets.FyneLoop{}, Ctx: context.Background(), Via: core.ViaPhone, Pick: s.pick}
	var err error
	s.env.Client, err = connect(s.env.Ctx, s.app.Storage().RootURI().Path())
	s.applyTheme()
	s.app.Settings().AddListener(func(fyne.Settings) { s.applyTheme() })
	if len(args) > 0 {
		s.view.Pair(args[0])
	}
	s.app.Lifecycle().SetOnStarted(func() {
		s.env.Send(savedAlerts(), nil)
		s.follow()
		if err != nil {
			s.view.dialogs.Fail(present.Problem(err))
		}
	})
	s.app.Lifecycle().SetOnEnteredForeground(s.follow)
	s.app.Lifecycle().SetOnExitedForeground(func() { s.stopWatching() })
	s.window.Canvas().SetOnTypedKey(func(key *fyne.KeyEvent) {
		if key.Name == mobile.KeyBack && !s.view.Back() {
			s.app.Driver().(mobile.Driver).GoBack()
		}
	})
	widgets.KeepRefreshing(s.app.Driver(), s.env)
	s.window.ShowAndRun()
}

// applyTheme follows the system's light or dark setting.
func (s *shell) applyTheme() {
	p := theme.Choose("system", s.app.Settings().ThemeVariant())
	old := s.view
	if old != nil && old.palette == p {
		return
	}
	if old != nil {
		old.Close()
	}
	s.view = New(s.env, p, s.window.Canvas())
	if old != nil {
		s.view.TakeOver(old)
	}
	s.app.Settings().SetTheme(theme.Theme{Palette: p})
	s.window.SetContent(s.view.Content)
	if s.snapshot != nil {
		s.view.Render(s.snapshot)
	}
}

// follow draws snapshots while the app is in front. Only then does the user count as watching.
func (s *shell) follow() {
	s.stopWatching()
	var ctx context.Context
	ctx, s.stopWatching = context.WithCancel(s.env.Ctx)
	s.env.Send(core.Reconnect{Woken: true}, nil)
	go func() {
		snapshots, err := s.env.Client.Watch(ctx, core.Person)
		if err != nil {
			return
		}
		for snapshot := range snapshots {
			fyne.DoAndWait(func() {
				s.snapshot = &snapshot
				s.view.Render(s.snapshot)
			})
		}
	}()
}

// pick lets the user choose a picture with the system's own chooser.
func (s *shell) pick(done func(name string, data []byte, err error)) {
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if file == nil && err == nil { // it was cancelled
			return
		}
		go func() {
			var name string
			var data []byte
			if err == nil {
				name, data, err = readUpload(file)
			}
			fyne.Do(func() { done(name, data, err) })
		}()
	}, s.window)
	chooser.SetFilter(storage.NewMimeTypeFileFilter([]string{"image/*"}))
	chooser.Show()
}

// readUpload reads and closes a file. It fails for a file that is too large to send to a workstation.
func readUpload(file fyne.URIReadCloser) (name string, data []byte, err error) {
	defer file.Close()
	name = file.URI().Name()
	data, err = io.ReadAll(io.LimitReader(file, core.MaxUpload+1))
	if len(data) > core.MaxUpload {
		err = core.NewMessage("fleet.notUploaded", "File", name, "Limit", core.MaxUpload>>20)
	}
	return name, data, err
}
