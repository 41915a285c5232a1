package transcript

import (
	"strings"
	"time"

	"skerry/core"
)

// DeliveryChecker implements [adapter.DeliveryChecker] for any transcript whose records have a timestamp.
type DeliveryChecker struct{}

// Sent returns an event for each record since the given time, with all the strings in that record as its text.
func (DeliveryChecker) Sent(session core.Session, since time.Time) (sent []core.Event) {
	records := Tail{Path: session.Transcript}
	for at, record := range records.Next("{") {
		if !at.Before(since) {
			text := strings.Join(textsIn(map[string]any(record)), "\n")
			sent = append(sent, core.Event{Kind: core.Received, At: at, Text: text})
		}
	}
	return sent
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	}
	return texts
}
