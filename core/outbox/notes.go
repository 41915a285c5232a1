package outbox

import (
	"strings"
	"time"

	"skerry/core"
)

const (
	// maxNote leaves room for one note beside the longest message that goes as text.
	maxNote = 1200
	// A session that has ended may be resumed, so its notes wait much longer than files do.
	keepNotesFor = 30 * 24 * time.Hour
)

// Note adds a text from Skerry itself to a session's next turn, whatever starts that turn. It never wakes the session.
// It does nothing for a session that cannot take messages. A text of more than 1,200 bytes is cut.
func (o *Outbox) Note(session core.Session, text string) error {
	if !o.listens(session) {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.put(core.OutboxItem{
		ID:      core.NewID(),
		Session: session.ID,
		Kind:    core.OutboxNote,
		State:   core.Queued,
		Text:    core.Clip(text, maxNote),
		At:      time.Now(),
	})
}

// notesThatFit returns as many of a session's oldest notes as fit in room bytes, and their text.
// The caller holds the lock.
func (o *Outbox) notesThatFit(session string, room int) (notes []core.OutboxItem, text string) {
	for _, note := range o.queued(session, core.OutboxNote) {
		longer := paragraphs(text, note.Text)
		if len(longer) > room {
			break
		}
		notes = append(notes, note)
		text = longer
	}
	return notes, text
}

// paragraphs joins the texts that are not empty, with a blank line between them.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}
