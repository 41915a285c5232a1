package widgets

import "fyne.io/fyne/v2"

// A KeyWatch tells a key's press from its repeats. Fyne types a key for each, but reports only the press as going down.
type KeyWatch struct {
	fresh    fyne.KeyName
	repeated bool
}

// NoteDown is for each key that goes down.
func (w *KeyWatch) NoteDown(key *fyne.KeyEvent) { w.fresh = key.Name }

// NoteTyped is for each key that is typed.
func (w *KeyWatch) NoteTyped(key *fyne.KeyEvent) {
	w.repeated = key.Name != w.fresh
	w.fresh = ""
}

// Repeated reports whether the key that is being typed is only held down.
func (w *KeyWatch) Repeated() bool { return w.repeated }
