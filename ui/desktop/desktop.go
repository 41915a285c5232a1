//go:build cgo

// Package desktop runs Skerry's windows, tray icon and notifications.
package desktop

import (
	"context"
	"io"
	"log"
	"os"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"skerry/assets"
	"skerry/core"
	"skerry/platform/desk"
	"skerry/platform/notify"
	"skerry/translations"
	"skerry/ui/desktop/island"
	"skerry/ui/present"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
)

const appID = "app.skerry.desktop"

// CheckDisplay gives an error if windows cannot be shown. Without this check, Fyne would panic.
func CheckDisplay() error {
	if desk.Check() != nil {
		return core.NewMessage("error.noDisplay")
	}
	return nil
}

// desktop is everything on screen. Its methods run on Fyne's goroutine.
type desktop struct {
	app      fyne.App
	env      widgets.Env
	dozer    *dozer
	island   *island.Island
	surface  *islandWindow
	windows  *windows
	tray     *tray
	keys     *shortcuts
	alerts   *alerts
	presence *presence
	chimes   chimes

	snapshot    *core.Snapshot
	mode        core.IslandMode
	language    string
	trayPresent bool
	// inForeground says that one of Skerry's windows has the keyboard.
	inForeground   bool
	wasInWindows   bool      // what inWindows last gave
	wasInFront     bool      // what windowInFront last gave
	leftAt         time.Time // since when the user has not been at the full window; zero while they are
	attentionCheck widgets.Alarm
	windowShown    atomic.Bool
	stopWatching   context.CancelFunc
}

// Run shows the app until it is quit, ctx ends or the core goes away.
func Run(ctx context.Context, client core.Client) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	snapshots, err := client.Watch(ctx, core.Desktop)
	if err != nil {
		return err
	}
	first := <-snapshots
	translations.Use(first.Settings.Language)

	// If the graphics cannot start, Fyne logs why and exits. The user must see that.
	logged := log.Writer()
	d := newDesktop(ctx, client)
	log.SetOutput(io.MultiWriter(os.Stderr, logged))
	d.build(first.Settings, first.Folder)

	coreLeft := make(chan error, 1)
	d.app.Lifecycle().SetOnStarted(func() {
		d.start(&first)
		log.SetOutput(logged)
		go func() {
			quitting := d.follow(snapshots)
			if ctx.Err() == nil && !quitting {
				coreLeft <- core.ErrCoreLeft
			}
			// After a signal Fyne may have quit by itself, and the driver is safe to quit twice.
			d.env.Do(func() {
				d.dozer.stop()
				d.app.Driver().Quit()
			})
		}()
	})
	dropStopHook(d.app)
	widgets.KeepRefreshing(d.app.Driver(), d.env)
	d.app.Run()
	d.dozer.stop()
	if len(coreLeft) > 0 {
		return <-coreLeft
	}
	return nil
}

// dropStopHook leaves Fyne nothing to call when it stops. It queues such a call while it empties that queue for the
// last time, and then now and again waits for the call for ever. Its own hook saves preferences, and Skerry has none.
func dropStopHook(a fyne.App) {
	a.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }).SetOnStoppedHookExecuted(nil)
}

func newDesktop(ctx context.Context, client core.Client) *desktop {
	app.SetMetadata(fyne.AppMetadata{
		ID:         appID,
		Name:       "Skerry",
		Version:    core.Version,
		Migrations: map[string]bool{"fyneDo": true},
	})
	d := &desktop{app: app.NewWithID(appID), dozer: newDozer(fyne.Do)}
	d.env = widgets.Env{Loop: widgets.FyneLoop{Queue: d.dozer.do}, Ctx: ctx, Client: client, Via: core.ViaWindow}
	return d
}

// build makes the desktop's parts, before the app runs.
func (d *desktop) build(settings core.Settings, folder string) {
	d.language = translations.Current()
	d.app.SetIcon(trayIcon(assets.Watching)) // Windows takes no SVG
	d.windows = newWindows(d.app, d.env, d.visibilityChanged)
	d.windows.sessionDrawn = d.followWindow
	d.windows.loadLayout(folder)
	d.leftAt = time.Now().Round(0)
	d.env = d.windows.env // which can also jump to terminals
	d.windows.applyTheme(settings.Theme)
	d.alerts = newAlerts(d.env.Ctx)
	d.presence = &presence{windows: d.windows, desk: core.NewID()}
	d.tray = newTray(d.app, d.env, d.windows, settings)
	d.trayPresent = notify.WatchTray(func(present bool) {
		d.env.Do(func() {
			d.trayPresent = present
			d.render(d.snapshot, nil)
		})
	})
	d.surface = newIslandWindow(d.app, d.env, func() { d.render(d.snapshot, nil) })
	d.windows.screenSize = d.surface.screenSize
	d.makeIsland()
	d.watchForeground()
	d.keys = startShortcuts(d.env, d.press)
	d.app.Settings().AddListener(func(fyne.Settings) {
		if d.snapshot != nil {
			d.windows.applyTheme(d.snapshot.Settings.Theme)
		}
	})
}

// start draws the first snapshot, once the app runs.
func (d *desktop) start(first *core.Snapshot) {
	// The first snapshot is compared with this one. So what sessions did earlier is not announced, but problems are.
	d.snapshot = &core.Snapshot{
		Sessions:  first.Sessions,
		Requests:  first.Requests,
		ShowCount: first.ShowCount,
		Presses:   first.Presses,
		Copies:    first.Copies,
	}
	d.render(first, nil)
	for _, hidden := range d.app.Driver().AllWindows() {
		// Through this window of Fyne's own, Cmd+Q would quit without a warning.
		if hidden.Title() == "SystrayMonitor" {
			hidden.SetCloseIntercept(d.windows.quit)
		}
	}
	if !first.Settings.SetupDone {
		d.windows.openWizard(first)
	}
	d.dozer.start(d.mayDoze)
}

// mayDoze reports whether the user can give no input without waking the loop first, and nothing is moving.
func (d *desktop) mayDoze() bool {
	return !d.inForeground && !d.windows.shown && !d.windows.wizardShown && d.surface.atRest()
}

func (d *desktop) makeIsland() {
	d.island = island.New(d.env, d.surface, func(session string) {
		d.windows.open(window.Place{Tab: window.Sessions, Session: session})
	})
	d.island.HandOff = func(session string) {
		d.windows.open(window.Place{Tab: window.Sessions, Session: session, HandOff: true})
	}
	d.island.OnTurned = d.followIsland
	d.island.SetWindowInFront(d.wasInWindows)
	d.surface.setIsland(d.island, func() core.Settings { return d.snapshot.Settings })
}

// applyLanguage makes every view again if the language has changed, since views take their texts when they are made.
func (d *desktop) applyLanguage(settings core.Settings) {
	translations.Use(settings.Language)
	if translations.Current() != d.language {
		d.language = translations.Current()
		d.tray.mode = ""        // so that the menu is built again
		d.windows.palette = nil // so that applyTheme builds the windows' views again
		d.island.Close()
		d.makeIsland()
		d.windows.applyTheme(settings.Theme)
	}
}

// render draws a snapshot everywhere. inFront has the sessions that the user is looking at, whose news is not
// announced.
func (d *desktop) render(snapshot *core.Snapshot, inFront map[string]bool) {
	before := d.snapshot
	d.snapshot = snapshot
	d.applyLanguage(snapshot.Settings)
	if snapshot.Settings.Theme != before.Settings.Theme {
		d.windows.applyTheme(snapshot.Settings.Theme)
	}
	d.surface.applySettings(snapshot.Settings)
	showedCard := d.island.Form() == island.Request
	d.mode = d.modeFor(snapshot.Settings.Island)
	items := present.NewsSince(before, snapshot)
	for i := range items {
		items[i].Seen = inFront[items[i].Session.ID] && !items[i].Note
	}
	d.chimes.play(d.env.Ctx, snapshot.Settings, items)
	items = d.island.Render(snapshot.WithoutSnoozed(), d.mode, items)
	if snapshot.Settings.Shortcuts != before.Settings.Shortcuts {
		d.keys.bind(snapshot.Settings.Shortcuts)
	}
	if showedCard && d.surface.covered && d.island.Form() == island.Away {
		// The island has stepped aside with its cards, so every open request gets a notification.
		items = append(items, present.NewsSince(&core.Snapshot{Sessions: snapshot.Sessions}, snapshot.WithoutSnoozed())...)
	}
	d.alerts.announce(before, snapshot, items, d.mode == core.IslandHidden)
	d.tray.draw(snapshot.WithoutSnoozed())
	d.presence.follow(snapshot)
	d.windows.render(snapshot)
	if snapshot.Presses != before.Presses {
		d.press(snapshot.Pressed)
	}
	if snapshot.Copies != before.Copies {
		d.windows.copyTask()
	}
	if snapshot.ShowCount != before.ShowCount {
		d.windows.open(window.Place{Tab: window.Sessions})
	}
	d.visibilityChanged()
}

// modeFor gives the island's mode. Without a tray the island stays on screen, since it is then the only way into
// Skerry. It always steps aside for a full-screen app.
func (d *desktop) modeFor(wanted core.IslandMode) core.IslandMode {
	switch {
	case d.surface.covered:
		return core.IslandHidden
	case !d.trayPresent:
		return core.IslandAlways
	}
	return wanted
}

// visibilityChanged tells the core that a person is watching, for as long as a request would appear on this desktop.
func (d *desktop) visibilityChanged() {
	watching := d.mode != core.IslandHidden || d.windows.shown
	d.windowShown.Store(d.windows.shown)
	d.followAttention()
	switch {
	case watching && d.stopWatching == nil:
		var ctx context.Context
		ctx, d.stopWatching = context.WithCancel(d.env.Ctx)
		go func() { _, _ = d.env.Client.Watch(ctx, core.Person) }()
	case !watching && d.stopWatching != nil:
		d.stopWatching()
		d.stopWatching = nil
	}
}
