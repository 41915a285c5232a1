package hub

import "skerry/core"

const (
	// maxBacklog bounds the memory that entries take while the store cannot take them.
	maxBacklog = 64 << 20
	entrySize  = 1 << 10 // roughly, without its texts
)

// A backlog holds changes that have yet to be stored.
type backlog struct {
	core.Changes
	places   map[string]int // in Sessions, by id
	size     int
	expected int           // entries, going by the batch before
	lost     int           // the entries that it had no room for
	missed   bool          // the store has been read without it
	done     chan struct{} // if anyone waits for it
}

// await gives a channel that [backlog.release] closes.
func (b *backlog) await() <-chan struct{} {
	if b.done == nil {
		b.done = make(chan struct{})
	}
	return b.done
}

func (b *backlog) release() {
	if b.done != nil {
		close(b.done)
		b.done = nil
	}
}

// record gives a copy of a session's, or nil.
func (b *backlog) record(session string) *core.SessionRecord {
	place, found := b.places[session]
	if !found {
		return nil
	}
	return new(b.Sessions[place])
}

func (b *backlog) addRecord(record core.SessionRecord) {
	if place, found := b.places[record.ID]; found {
		b.Sessions[place] = record
		return
	}
	if b.places == nil {
		b.places = map[string]int{}
	}
	b.places[record.ID] = len(b.Sessions)
	b.Sessions = append(b.Sessions, record)
}

// add takes in later changes.
func (b *backlog) add(later core.Changes) {
	for _, record := range later.Sessions {
		b.addRecord(record)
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
	if b.Entries == nil {
		b.Entries = make([]core.Entry, 0, b.expected)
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

// dropLog gives up all but the sessions' rows.
func (b *backlog) dropLog() {
	b.lost += len(b.Entries)
	b.Changes = core.Changes{Sessions: b.Sessions}
	b.size = 0
}

// forgetLog drops what erasing history removes. The store may be reading the old slices, so it writes into none.
func (b *backlog) forgetLog() {
	b.Entries = nil
	b.Settlements = nil
	b.size = 0
	b.lost = 0
	records := b.Sessions
	b.Sessions = nil
	b.places = nil
	for _, record := range records {
		// The store may still have it as live. A live session's row is written anew.
		if !record.Live() {
			bare := core.Session{ID: record.ID, State: core.Ended}
			b.addRecord(core.SessionRecord{Session: bare, Phase: core.Ended})
		}
	}
}
