package hub

import (
	"slices"

	"skerry/core"
)

const (
	// maxBacklog bounds the memory that entries take while the store cannot take them.
	maxBacklog = 64 << 20
	entrySize  = 1 << 10 // roughly, without its texts
)

// A backlog holds changes that have yet to be stored.
type backlog struct {
	core.Changes
	size int
	lost int // the entries that it had no room for
}

func (b *backlog) empty() bool {
	return len(b.Sessions)+len(b.Entries)+len(b.Settlements)+len(b.Limits)+len(b.Rewinds) == 0
}

// add takes in later changes.
func (b *backlog) add(later core.Changes) {
	for _, record := range later.Sessions {
		at := slices.IndexFunc(b.Sessions, func(earlier core.SessionRecord) bool { return earlier.ID == record.ID })
		if at < 0 {
			b.Sessions = append(b.Sessions, record)
		} else {
			b.Sessions[at] = record
		}
	}
	for _, rewind := range later.Rewinds {
		b.rewind(rewind)
	}
	for _, entry := range later.Entries {
		b.addEntry(entry)
	}
	b.Settlements = append(b.Settlements, later.Settlements...)
	if later.Limits != nil {
		b.Limits = later.Limits
	}
}

// addEntry gives up an entry's full text when the backlog is half full, and the entry itself when it is full.
func (b *backlog) addEntry(entry core.Entry) {
	if b.size > maxBacklog {
		b.lost++
		return
	}
	if b.size > maxBacklog/2 {
		entry.Body = nil
	}
	b.size += entrySize + len(entry.Text) + entry.Call.Size()
	if entry.Body != nil {
		b.size += len(entry.Body.Text) + entry.Body.Call.Size()
	}
	b.Entries = append(b.Entries, entry)
}

// rewind also moves the entries that wait here, since the store moves only those that it has.
func (b *backlog) rewind(r core.Rewind) {
	b.Rewinds = append(b.Rewinds, r)
	for i := range b.Entries {
		entry := &b.Entries[i]
		if entry.Session == r.Session && entry.At.After(r.To) {
			entry.At = r.To
		}
	}
}

// forgetLog drops what erasing history removes. The store may be reading the old slices, so it writes into none.
func (b *backlog) forgetLog() {
	b.Entries = nil
	b.Settlements = nil
	b.size = 0
	b.lost = 0
	var ended []core.SessionRecord
	for _, record := range b.Sessions {
		// The store may still have it as live. A live session's row is written anew.
		if !record.Live() {
			bare := core.Session{ID: record.ID, State: core.Ended}
			ended = append(ended, core.SessionRecord{Session: bare, Phase: core.Ended})
		}
	}
	b.Sessions = ended
}
