package core

import (
	"slices"
	"time"
)

// ItemKind says why something is in the inbox.
type ItemKind string

// The kinds of item. The first two block an agent.
const (
	RequestItem  ItemKind = "request"
	TerminalItem ItemKind = "terminal" // it asks in its own window
	FailedItem   ItemKind = "failed"
	DoneItem     ItemKind = "done"
	NoteItem     ItemKind = "note"
)

// An Item is something in the inbox. [Dismiss] takes its id.
type Item struct {
	ID      string    `json:"id"`
	Kind    ItemKind  `json:"kind"`
	Session string    `json:"session"`
	Since   time.Time `json:"since"`
	Warning bool      `json:"warning,omitempty"` // a note of Skerry's own, or a turn that ended with failing tests
}

// Blocks reports whether an agent is held up by it.
func (i Item) Blocks() bool { return i.Kind == RequestItem || i.Kind == TerminalItem }

// Inbox gives all that waits for the user: blocked agents first, and oldest first.
func (s *Snapshot) Inbox() []Item {
	var items []Item
	for _, r := range s.Requests {
		items = append(items, Item{ID: r.ID, Kind: RequestItem, Session: r.Session, Since: r.AskedAt})
	}
	kinds := map[State]ItemKind{Waiting: TerminalItem, Failed: FailedItem, Done: DoneItem}
	for i := range s.Sessions {
		session := &s.Sessions[i]
		if kind := kinds[session.State]; kind != "" && !session.Dismissed && !s.Asks(session.ID) {
			item := Item{ID: session.ID, Kind: kind, Session: session.ID, Since: session.ChangedAt}
			item.Warning = session.DisplayState() == DoneFailing
			items = append(items, item)
		}
		for _, note := range session.Notes {
			items = append(
				items,
				Item{ID: note.ID, Kind: NoteItem, Session: session.ID, Since: note.At, Warning: note.Warning != nil},
			)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int {
		switch {
		case a.Blocks() == b.Blocks():
			return a.Since.Compare(b.Since)
		case a.Blocks():
			return -1
		}
		return 1
	})
	return items
}

// Asks reports whether a session has a request open.
func (s *Snapshot) Asks(session string) bool {
	return slices.ContainsFunc(s.Requests, func(r Request) bool { return r.Session == session })
}

// Duplicates gives the ids of the other open requests that are for the very same call.
func (s *Snapshot) Duplicates(request Request) []string {
	var ids []string
	for _, r := range s.Requests {
		if r.ID != request.ID && r.DuplicateKey != "" && r.DuplicateKey == request.DuplicateKey {
			ids = append(ids, r.ID)
		}
	}
	return ids
}
