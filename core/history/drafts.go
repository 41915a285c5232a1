package history

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/store"
)

const (
	// Drafts are stored this often, or once they cover this much of their file.
	storeEvery = 5 * time.Second
	draftBytes = 128 << 10
	// A query waits this long for drafts to be stored.
	queryPatience = time.Second
)

// A draft is a working session's next chapter. It grows in memory for a while, since storing a chapter costs far
// more than reading it. The hub hears of each piece at once, and a query has drafts stored first.
// Dropping a draft loses nothing, because the stored bookmark is still before it.
type draft struct {
	reader *reader
	read   adapter.TranscriptPart
	told   int // how many of the events the hub has heard of
}

// beginDraft starts a draft, or returns nil if the file is gone or has nothing new.
func (h *History) beginDraft(ctx context.Context, from source) (*draft, error) {
	r, err := h.open(ctx, from)
	if r == nil {
		return nil, err
	}
	return &draft{reader: r, read: adapter.TranscriptPart{Next: r.reading.Bookmark}}, nil
}

// canGrow reports whether the file simply goes on where the draft ends.
func (d *draft) canGrow(size int64) bool {
	return !d.reader.reading.Behind() && size >= d.read.Next.Offset
}

// grow adds what is new in a file that has reached this size.
func (d *draft) grow(size int64) (err error) {
	defer failOnPanic(&err)
	from := d.reader.from
	piece, err := from.agent.(adapter.TranscriptReader).ReadFromBookmark(from.path, d.read.Next)
	if err != nil {
		return err
	}
	piece.Events = append(d.read.Events, piece.Events...)
	piece.Responses = append(d.read.Responses, piece.Responses...)
	piece.Limits = append(d.read.Limits, piece.Limits...)
	d.read = piece
	d.reader.size = size
	return nil
}

// mayWait reports whether the draft can be stored later: it is small, and its new events are only steps within a turn.
func (d *draft) mayWait() bool {
	size := d.read.Next.Offset - d.reader.reading.Bookmark.Offset
	if d.read.More || size >= draftBytes {
		return false
	}
	steps := []core.EventKind{core.ToolStarted, core.ToolFinished, core.ToolFailed, core.Replied}
	for i := d.told; i < len(d.read.Events); i++ {
		if !slices.Contains(steps, d.read.Events[i].Kind) {
			return false
		}
	}
	return true
}

// untold returns what the hub has yet to hear of, and marks it as told. The result lacks the sums of tokens, which only
// the store can add up.
func (d *draft) untold() *chapter {
	events := slices.Clone(d.read.Events[d.told:])
	d.told = len(d.read.Events)
	return &chapter{
		TranscriptPart: adapter.TranscriptPart{Events: forHub(events), Facts: d.read.Facts, Usage: d.read.Usage},
		part:           &store.Part{Reading: store.Reading{Session: d.reader.session()}},
		logged:         len(events) > 0,
	}
}

// finish makes the draft ready to be stored.
func (d *draft) finish() (*chapter, error) {
	untold := d.untold()
	made, err := d.reader.chapterOf(d.read, &store.Part{Before: d.reader.reading})
	made.Events = untold.Events
	return made, err
}

// drafts holds the drafts that wait to be stored, by path. Whoever takes a draft out is its only user.
type drafts struct {
	mu     sync.Mutex
	byPath map[string]*draft
}

func (all *drafts) put(d *draft) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byPath[d.reader.from.path] = d
}

func (all *drafts) take(path string) *draft {
	all.mu.Lock()
	defer all.mu.Unlock()
	d := all.byPath[path]
	delete(all.byPath, path)
	return d
}

// takeWhere takes the drafts of the sessions that are wanted.
func (all *drafts) takeWhere(wanted func(session string) bool) (taken []*draft) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(all.byPath)) {
		if d := all.byPath[path]; wanted(d.reader.session()) {
			taken = append(taken, d)
			delete(all.byPath, path)
		}
	}
	return taken
}

func everySession(string) bool { return true }

// storeDrafts stores drafts in batches. It fails only if the store cannot be written for now, and the drafts are then
// dropped.
func (h *History) storeDrafts(ctx context.Context, drafts []*draft) error {
	var next batch
	importParts := h.Store.Import
	for _, d := range drafts {
		finished, err := d.finish()
		if err != nil {
			warn(ctx, d.reader.from, err)
			continue
		}
		next.add([]*chapter{finished})
		if next.full() {
			if err := h.saveAndReadOn(ctx, importParts, next.chapters); err != nil {
				return err
			}
			next = batch{}
			importParts = h.Store.ImportMore
		}
	}
	return h.saveAndReadOn(ctx, importParts, next.chapters)
}

// saveAndReadOn stores chapters together, and then reads what is left of their files, one file at a time.
func (h *History) saveAndReadOn(ctx context.Context, importParts importer, chapters []*chapter) error {
	if len(chapters) == 0 {
		return nil
	}
	err := h.saveWith(importParts, chapters)
	if core.IsTemporary(err) {
		return err
	}
	for _, c := range chapters {
		if err == nil && c.part.Stored && !c.More {
			continue
		}
		if err := h.readToEnd(ctx, c.from); core.IsTemporary(err) {
			return err
		}
	}
	return nil
}

// storeForQuery lets a query see the drafts of some sessions. It gives up waiting for a store that is slow.
// Screens then read again when the hub hears that the drafts are stored.
func (h *History) storeForQuery(ctx context.Context, wanted func(session string) bool) {
	taken := h.drafts.takeWhere(wanted)
	if len(taken) == 0 {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := h.storeDrafts(context.WithoutCancel(ctx), taken); err != nil {
			h.readAgain.Store(true)
		}
	}()
	select {
	case <-done:
	case <-time.After(queryPatience):
	}
}
