package widgets

import "fyne.io/fyne/v2"

// A keyWatch tells a key's press from its repeats. Fyne types a key for each, but reports only the press as going down.
type keyWatch struct {
	fresh    fyne.KeyName
	repeated bool
}

func (w *keyWatch) pressed(key *fyne.KeyEvent) { w.fresh = key.Name }

func (w *keyWatch) typed(key *fyne.KeyEvent) {
	w.repeated = key.Name != w.fresh
	w.fresh = ""
}

// Repeated reports whether the key that is being typed is only held down.
func (w *keyWatch) Repeated() bool { return w.repeated }
