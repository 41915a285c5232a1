package window

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"skerry/ui/widgets"
)

func (v *View) bindKeys() {
	bind := func(shortcut fyne.Shortcut, act func()) {
		v.canvas.AddShortcut(shortcut, func(fyne.Shortcut) {
			if !v.dialogs.IsOpen() && v.snapshot != nil {
				act()
			}
		})
	}
	held := func(key fyne.KeyName) fyne.Shortcut {
		return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	}
	for i, tab := range tabs {
		bind(held(fyne.KeyName(strconv.Itoa(i+1))), func() { v.Open(Place{Tab: tab}) })
	}
	onSessions := func(act func()) func() {
		return func() {
			v.Open(Place{Tab: Sessions})
			act()
		}
	}
	bind(held(fyne.KeyN), v.launch)
	bind(held(fyne.KeyF), onSessions(func() { v.canvas.Focus(v.sessions.search.field) }))
	bind(held(fyne.KeyL), onSessions(func() { v.sessions.look(asTimeline) }))
	bind(held(fyne.KeyJ), func() {
		if v.env.Jump != nil {
			v.env.Jump(v.sessions.selected, v.report)
		}
	})
	bind(held(fyne.KeyReturn), v.sessions.detail.composer.steer)
	bind(held(fyne.KeyT), onSessions(func() {
		v.sessions.look(asTimeline)
		widgets.Focus(v.sessions.detail.timeline.Text)
	}))
	bind(held(fyne.KeyD), onSessions(v.sessions.toggleChanges))
	bind(held(fyne.KeyPageUp), onSessions(func() { v.sessions.step(-1) }))
	bind(held(fyne.KeyPageDown), onSessions(func() { v.sessions.step(1) }))
	bind(&fyne.ShortcutPaste{}, func() { v.paste(v.sessions.selected) })
	v.canvas.SetOnTypedKey(func(key *fyne.KeyEvent) {
		if key.Name == fyne.KeyEscape && v.dialogs.IsOpen() {
			v.dialogs.Close()
		} else if key.Name == fyne.KeyEscape && v.sessions.search.active() {
			v.sessions.search.field.SetText("")
			v.canvas.Unfocus()
		}
	})
}
