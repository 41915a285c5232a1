package transcript

import (
	"time"

	"skerry/core"
)

// A summary keeps what a conversation's row needs from its events.
type summary struct {
	earliest, latest        time.Time
	firstPrompt, lastPrompt core.Event
}

func (s *summary) note(e *core.Event) {
	if e.Kind == core.Received { // these events are never logged
		return
	}
	if s.earliest.IsZero() || e.At.Before(s.earliest) {
		s.earliest = e.At
	}
	if e.At.After(s.latest) {
		s.latest = e.At
	}
	if e.Kind != core.Prompted {
		return
	}
	if s.firstPrompt.Kind == "" {
		s.firstPrompt = *e
	}
	s.lastPrompt = *e
}

func (s *summary) events() []core.Event {
	if s.earliest.IsZero() {
		return nil
	}
	events := []core.Event{{Kind: core.Alive, At: s.earliest}, {Kind: core.Alive, At: s.latest}}
	if s.firstPrompt.Kind != "" {
		events = append(events, s.firstPrompt, s.lastPrompt)
	}
	return events
}
