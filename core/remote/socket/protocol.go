// Package socket carries hooks' calls over the local socket, and [core.Client] over that or any other connection.
//
// A client and the core exchange JSON objects. Each call has a number that its
// replies repeat, so calls overlap. A watch is answered until it is cancelled.
package socket

import (
	"encoding/json"
	"io"
	"reflect"
	"sync"

	"skerry/core"
)

type verb string

const (
	verbWatch  verb = "watch"
	verbSend   verb = "send"
	verbAsk    verb = "ask"
	verbCancel verb = "cancel"
	verbOpen   verb = "open"
)

// A call is one line from a client.
type call struct {
	Number    uint64          `json:"n"`
	Verb      verb            `json:"verb"`
	Name      string          `json:"name,omitempty"` // of the action, query or audience
	Command   string          `json:"command,omitempty"`
	Via       core.Via        `json:"via,omitempty"`
	LocalOnly bool            `json:"own,omitempty"`
	Body      json.RawMessage `json:"body,omitempty"`
}

// A reply is one line from the core.
type reply struct {
	Number uint64          `json:"n"`
	Error  *core.Message   `json:"error,omitempty"`
	Body   json.RawMessage `json:"body,omitempty"`
}

// A sender writes whole messages, and is safe for use by several goroutines.
type sender struct {
	mu sync.Mutex
	to io.Writer
}

func (s *sender) send(message any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return json.NewEncoder(s.to).Encode(message)
}

// decodeNamed decodes a call's body into whichever of kinds has its name.
func decodeNamed[T any](c call, kinds []T, nameOf func(T) string) (T, error) {
	for _, kind := range kinds {
		if nameOf(kind) == c.Name {
			value := reflect.New(reflect.TypeOf(kind))
			err := json.Unmarshal(c.Body, value.Interface())
			return value.Elem().Interface().(T), err
		}
	}
	var none T
	return none, core.NewMessage("error.unsupported", "Name", c.Name)
}

// DecodeAction decodes body as the action that has this name.
func DecodeAction(name string, body []byte) (core.Action, error) {
	return decodeNamed(call{Name: name, Body: body}, core.Actions(), core.Action.ActionName)
}
