//go:build cgo

package desktop

import (
	"time"

	"skerry/platform/idle"
)

const (
	// How often the desktop asks whether the user is there, while the window has the keyboard.
	whilePresent = 15 * time.Second
	whileAway    = 3 * time.Second
)

// inWindows reports whether the full window is open, and it or the launcher or the wizard has the keyboard.
func (d *desktop) inWindows() bool {
	return d.windows.shown && d.inForeground && !d.surface.hasKeyboard
}

// windowInFront reports whether the full window itself has the keyboard.
func (d *desktop) windowInFront() bool { return d.inWindows() && d.windows.shownAlone() }

// shownAlone reports whether the full window is open without the launcher and the wizard. Fyne does not say which of
// them has the keyboard, and beside them the full window may be covered or minimised.
func (w *windows) shownAlone() bool { return w.shown && !w.barShown && !w.wizardShown }

// followAttention tells the island and the window whether the user is working in the window.
func (d *desktop) followAttention() {
	if inWindows := d.inWindows(); inWindows != d.wasInWindows { // a card would also cover the launcher
		d.wasInWindows = inWindows
		d.island.SetWindowInFront(inWindows)
	}
	inFront := d.windowInFront()
	if inFront == d.wasInFront {
		return
	}
	d.wasInFront = inFront
	d.attentionCheck.Stop()
	d.attend(inFront, time.Now())
	if inFront {
		d.attentionCheck.Set(d.env, whilePresent, d.checkAttention)
	}
}

// checkAttention notices a user who has left the desk with the window in front, and who has come back.
func (d *desktop) checkAttention() {
	go func() {
		idleFor, locked, err := idle.For()
		d.env.Do(func() {
			if !d.windowInFront() {
				return
			}
			away := locked || err == nil && idleFor >= d.awayAfter()
			d.attend(!away, time.Now().Add(-idleFor))
			wait := whilePresent
			if away {
				wait = whileAway
			}
			d.attentionCheck.Set(d.env, wait, d.checkAttention)
		})
	}()
}

func (d *desktop) awayAfter() time.Duration {
	return time.Duration(d.snapshot.Settings.AwayAfter) * time.Second
}

// attend notes that the user has left the window at a time, or has come to it. After an absence it shows a digest.
func (d *desktop) attend(present bool, since time.Time) {
	if present == d.leftAt.IsZero() {
		return
	}
	view := d.windows.view
	d.windows.attended = present
	view.Attend(present)
	if !present {
		d.leftAt = since.Round(0) // by the wall clock, which also runs while the machine sleeps
		return
	}
	if time.Since(d.leftAt) >= d.awayAfter() {
		view.WelcomeBack(d.leftAt)
	}
	d.leftAt = time.Time{}
}
