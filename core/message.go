package core

import (
	"errors"

	"skerry/translations"
)

// A Message is something to tell a person. It travels as a key and values, so
// that each screen can show it in its own language. It also serves as an error.
type Message struct {
	Key    string            `json:"key"`              // in the catalogue of translations
	Values map[string]string `json:"values,omitempty"` // by the name of their placeholder
}

// NewMessage makes a message. Pairs are placeholder names, each followed by its value.
func NewMessage(key string, pairs ...any) *Message {
	return &Message{Key: key, Values: translations.Values(pairs...)}
}

// MessageOf returns the message that err wraps, or else a message that quotes err. For nil it returns nil.
func MessageOf(err error) *Message {
	if err == nil {
		return nil
	}
	if message, ok := errors.AsType[*Message](err); ok {
		return message
	}
	return NewMessage("error.other", "Cause", err)
}

// Error returns the message in the user's language.
func (m *Message) Error() string { return translations.Fill(m.Key, m.Values) }

// Is reports whether target is the same message, whatever its values.
func (m *Message) Is(target error) bool {
	other, ok := target.(*Message)
	return ok && other.Key == m.Key
}

// Errors that callers tell apart, with [errors.Is].
var (
	ErrNotRunning = NewMessage("error.notRunning")        // there is no core, or it has stopped
	ErrSettled    = NewMessage("error.settled")           // the request has already been answered
	ErrNotBusy    = NewMessage("talk.notBusy")            // the session has no turn under way
	ErrSent       = NewMessage("talk.gone")               // a message has left the queue
	ErrHeld       = NewMessage("talk.held")               // a message waits, because the turn was stopped or failed
	ErrFromAgent  = NewMessage("error.fromAgent")         // the caller may have been started by an agent
	ErrCoreLeft   = NewMessage("error.coreLeft")          // the core that the windows were showing has stopped
	ErrDiskFull   = NewMessage("problem.diskFull")        // the database has no room
	ErrStoreBusy  = &Message{Key: "problem.databaseBusy"} // the database is locked
)

// ErrShownElsewhere is not a failure. It means that another program has taken over showing the windows.
var ErrShownElsewhere = errors.New("shown elsewhere")

// IsTemporary reports whether a failure to use the database can clear up by itself.
func IsTemporary(err error) bool { return errors.Is(err, ErrDiskFull) || errors.Is(err, ErrStoreBusy) }
