package hub

import "skerry/core"

const (
	// maxBacklog bounds the memory that entries take while the store cannot take them.
	maxBacklog = 64 << 20
	entrySize  = 1 << 10 // rough size of an entry without its texts
)

// A backlog holds changes that have yet to be stored.
type backlog struct {
	core.StoreBatch
	places   map[string]int // the index in Sessions, by session id
	size     int            // the estimated memory of Entries
	expected int            // how many entries to make room for, going by the previous batch
	lost     int            // how many entries have been dropped
	missed   bool           // the store has been read while it lacked these changes
	done     chan struct{}  // nil unless someone waits for the save
}

// await returns a channel that [backlog.release] closes.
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

// record returns a copy of a session's record, or nil.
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

// add appends changes that came after the ones in the backlog.
func (b *backlog) add(later core.StoreBatch) {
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

// addEntry drops an entry's body when the backlog is half full, and the entry itself when the backlog is full.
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

// rewind also redates the entries that wait here, since the store redates only the entries that it has.
func (b *backlog) rewind(r core.Rewind) {
	b.Rewinds = append(b.Rewinds, r)
	for i := range b.Entries {
		entry := &b.Entries[i]
		if entry.Session == r.Session && entry.At.After(r.To) {
			entry.At = r.To
		}
	}
}

// dropLog drops everything but the sessions' records.
func (b *backlog) dropLog() {
	b.lost += len(b.Entries)
	b.StoreBatch = core.StoreBatch{Sessions: b.Sessions}
	b.size = 0
}

// forgetLog drops what erasing the history removes. The store may be reading the old slices, so forgetLog replaces
// them and writes into none.
func (b *backlog) forgetLog() {
	b.Entries = nil
	b.Settlements = nil
	b.size = 0
	b.lost = 0
	records := b.Sessions
	b.Sessions = nil
	b.places = nil
	for _, record := range records {
		// The store may still have an ended session as live, so its end is kept. A live session needs no record here,
		// because its row is written anew.
		if !record.Live() {
			bare := core.Session{ID: record.ID, State: core.Ended}
			b.addRecord(core.SessionRecord{Session: bare, Phase: core.Ended})
		}
	}
}
