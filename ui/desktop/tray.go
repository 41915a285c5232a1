//go:build cgo

package desktop

import (
	"bytes"
	"image/png"
	"strconv"

	"fyne.io/fyne/v2"
	fynedesktop "fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/driver/software"

	"skerry/assets"
	"skerry/core"
	"skerry/platform/notify"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
)

const trayIconSize = 64

// tray is the icon in the system's tray, and its menu.
type tray struct {
	app     fynedesktop.App // nil where there can be no tray
	env     widgets.Env
	windows *windows

	// What the menu and the icon show.
	mode      core.IslandMode
	notifying bool
	pose      assets.Pose
}

// newTray must be called before the app runs, which is the only time that Fyne starts a tray.
func newTray(a fyne.App, env widgets.Env, w *windows, settings core.Settings) *tray {
	t := &tray{env: env, windows: w}
	if notify.TrayPossible() {
		t.app, _ = a.(fynedesktop.App)
		t.draw(&core.Snapshot{Settings: settings})
	}
	return t
}

func (t *tray) draw(snapshot *core.Snapshot) {
	if t.app == nil {
		return
	}
	if s := snapshot.Settings; s.Island != t.mode || s.Notifications != t.notifying {
		t.mode = s.Island
		t.notifying = s.Notifications
		t.app.SetSystemTrayMenu(t.menu())
	}
	pose := assets.Asleep
	if sessions := present.ByUrgency(snapshot.Sessions); len(sessions) > 0 {
		pose = widgets.PoseFor(present.Urgency(sessions[0]))
	}
	if pose != t.pose {
		t.pose = pose
		t.app.SetSystemTrayIcon(trayIcon(pose))
	}
}

func (t *tray) menu() *fyne.Menu {
	set := func(label string, checked bool, key, value string) *fyne.MenuItem {
		return &fyne.MenuItem{
			Label:   label,
			Checked: checked,
			Action:  func() { t.env.Send(core.SetSetting{Key: key, Value: value}, nil) },
		}
	}
	open := func(label string, tab window.Tab) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() { t.windows.open(window.Place{Tab: tab}) })
	}
	visibility := set(translations.T("tray.hide"), false, "island", string(core.IslandHidden))
	trayOnly := set(translations.T("tray.only"), false, "island", string(core.IslandTrayOnly))
	switch t.mode {
	case core.IslandHidden:
		visibility = set(translations.T("tray.show"), false, "island", string(core.IslandAlways))
	case core.IslandTrayOnly:
		trayOnly = set(translations.T("tray.only"), true, "island", string(core.IslandAlways))
	case core.IslandAlways:
	}
	return fyne.NewMenu("Skerry",
		open(translations.T("tray.open"), window.Sessions),
		fyne.NewMenuItem(translations.T("launch.title"), t.windows.launch),
		fyne.NewMenuItemSeparator(),
		visibility,
		trayOnly,
		set(translations.T("tray.pause"), !t.notifying, "notifications", strconv.FormatBool(!t.notifying)),
		fyne.NewMenuItemSeparator(),
		open(translations.T("tab.settings"), window.Settings),
		&fyne.MenuItem{Label: translations.T("app.quit"), IsQuit: true, Action: t.windows.quit},
	)
}

// trayIcon draws the puffin as a PNG, since trays take no SVG.
func trayIcon(pose assets.Pose) fyne.Resource {
	canvas := software.NewTransparentCanvas()
	canvas.SetPadded(false)
	canvas.SetContent(widgets.NewPuffin(pose, trayIconSize).Image)
	canvas.Resize(fyne.NewSquareSize(trayIconSize))
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, canvas.Capture()) // writing to memory cannot fail
	return fyne.NewStaticResource(string(pose)+".png", encoded.Bytes())
}
