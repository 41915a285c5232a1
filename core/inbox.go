package core

import (
	"slices"
	"time"
)

// ItemKind says why something is in the inbox.
type ItemKind string

// The kinds of item. The first two block an agent.
const (
	RequestItem  ItemKind = "request"  // an open [Request]
	TerminalItem ItemKind = "terminal" // the agent asks something in its own window
	FailedItem   ItemKind = "failed"   // a turn has failed
	DoneItem     ItemKind = "done"     // a turn is done
	NoteItem     ItemKind = "note"     // a [Note]
)

// An InboxItem is something in the inbox. Its id is that of the request, the session or the note, and
// [Dismiss] takes it.
type InboxItem struct {
	ID      string    `json:"id"`
	Kind    ItemKind  `json:"kind"`
	Session string    `json:"session"`
	Since   time.Time `json:"since"`
	Warning bool      `json:"warning,omitempty"` // a note of Skerry's own, or a turn that ended with failing tests
}

// Blocks reports whether an agent cannot go on until the user deals with the item.
func (i InboxItem) Blocks() bool { return i.Kind == RequestItem || i.Kind == TerminalItem }

// Inbox returns everything that waits for the user. Items that block an agent come first, and then the oldest.
func (s *Snapshot) Inbox() []InboxItem {
	s = s.WithoutSnoozed()
	var items []InboxItem
	for _, r := range s.Requests {
		items = append(items, InboxItem{ID: r.ID, Kind: RequestItem, Session: r.Session, Since: r.AskedAt})
	}
	for i := range s.Sessions {
		session := &s.Sessions[i]
		kind := itemKindFor(session.State)
		if kind != "" && !session.Dismissed && !s.Asks(session.ID) {
			item := InboxItem{ID: session.ID, Kind: kind, Session: session.ID, Since: session.ChangedAt}
			item.Warning = session.DisplayState() == DoneFailing
			items = append(items, item)
		}
		for _, note := range session.Notes {
			item := InboxItem{ID: note.ID, Kind: NoteItem, Session: session.ID, Since: note.At}
			item.Warning = note.Warning != nil
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, compareItems)
	return items
}

// Blocking counts the items of the inbox that block an agent.
func (s *Snapshot) Blocking() (count int) {
	for _, item := range s.Inbox() {
		if item.Blocks() {
			count++
		}
	}
	return count
}

// itemKindFor returns the kind of item that a session in this state puts in the inbox, or "" for none.
func itemKindFor(state State) ItemKind {
	switch state {
	case Waiting:
		return TerminalItem
	case Failed:
		return FailedItem
	case Done:
		return DoneItem
	default:
		return ""
	}
}

func compareItems(a, b InboxItem) int {
	switch {
	case a.Blocks() == b.Blocks():
		return a.Since.Compare(b.Since)
	case a.Blocks():
		return -1
	default:
		return 1
	}
}

// Asks reports whether a session has a request open.
func (s *Snapshot) Asks(session string) bool {
	return slices.ContainsFunc(s.Requests, func(r Request) bool { return r.Session == session })
}

// Duplicates returns the ids of the other open requests that are for the very same call.
func (s *Snapshot) Duplicates(request Request) []string {
	var ids []string
	for _, r := range s.Requests {
		if r.ID != request.ID && r.DuplicateKey != "" && r.DuplicateKey == request.DuplicateKey {
			ids = append(ids, r.ID)
		}
	}
	return ids
}
