package transcript

import (
	"time"

	"skerry/core"
)

// landmarks are what a conversation's row takes from its events.
type landmarks struct {
	earliest, latest        time.Time
	firstPrompt, lastPrompt core.Event
}

func (l *landmarks) note(e *core.Event) {
	if e.Kind == core.Received { // it is never logged
		return
	}
	if l.earliest.IsZero() || e.At.Before(l.earliest) {
		l.earliest = e.At
	}
	if e.At.After(l.latest) {
		l.latest = e.At
	}
	if e.Kind != core.Prompted {
		return
	}
	if l.firstPrompt.Kind == "" {
		l.firstPrompt = *e
	}
	l.lastPrompt = *e
}

func (l *landmarks) events() []core.Event {
	if l.earliest.IsZero() {
		return nil
	}
	events := []core.Event{{Kind: core.Heard, At: l.earliest}, {Kind: core.Heard, At: l.latest}}
	if l.firstPrompt.Kind != "" {
		events = append(events, l.firstPrompt, l.lastPrompt)
	}
	return events
}
