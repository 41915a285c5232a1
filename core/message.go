package core

import (
	"errors"

	"skerry/translations"
)

// A Message is something to tell a person. It travels as a key and values, so
// that each screen can show it in its own language. It also serves as an error.
type Message struct {
	Key    string            `json:"key"`
	Values map[string]string `json:"values,omitempty"`
}

// NewMessage makes a message. Pairs are placeholder names, each followed by its value.
func NewMessage(key string, pairs ...any) *Message {
	return &Message{Key: key, Values: translations.Values(pairs...)}
}

// MessageOf gives the message in err, or one that quotes it.
func MessageOf(err error) *Message {
	if err == nil {
		return nil
	}
	if message, ok := errors.AsType[*Message](err); ok {
		return message
	}
	return NewMessage("error.other", "Cause", err)
}

// Error gives the message in the user's language.
func (m *Message) Error() string { return translations.Fill(m.Key, m.Values) }

// Is reports whether target is the same message, whatever its values.
func (m *Message) Is(target error) bool {
	other, ok := target.(*Message)
	return ok && other.Key == m.Key
}

// Errors that callers tell apart, with [errors.Is].
var (
	ErrNotRunning = NewMessage("error.notRunning")
	ErrSettled    = NewMessage("error.settled")
	ErrNotBusy    = NewMessage("talk.notBusy")
	ErrHeld       = NewMessage("talk.held")
	ErrFromAgent  = NewMessage("error.fromAgent")
	ErrCoreLeft   = NewMessage("error.coreLeft")
	ErrDiskFull   = NewMessage("problem.diskFull")
	ErrStoreBusy  = &Message{Key: "problem.databaseBusy"}
)

// ErrShownElsewhere is no failure: another program has taken over showing the windows.
var ErrShownElsewhere = errors.New("shown elsewhere")

// IsTemporary reports whether a failure to use the database can end by itself.
func IsTemporary(err error) bool { return errors.Is(err, ErrDiskFull) || errors.Is(err, ErrStoreBusy) }
