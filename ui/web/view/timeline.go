package view

import (
	"context"
	"slices"
	"sync"

	"skerry/core"
	"skerry/ui/present"
)

const (
	pageSize = 150
	// leastTail is how many of the latest entries are fetched again for news, on a link where each costs time.
	leastTail = 30
)

// The moves of a [Reading].
const (
	toEnd   = "end"   // fetches what is new, unless the reader is further back
	toEntry = "entry" // starts at Seq
	toOlder = "older"
	toNewer = "newer"
)

// A Reading is one move of a timeline. Any other move than those above only folds again.
type Reading struct {
	// Reader is any id that the page has chosen. With a new one, the timeline starts afresh.
	Reader, Session, Move string
	Seq                   int64
	// Words are those of the search that found Seq.
	Words string
	// Unfolded has the actions whose runs are open.
	Unfolded []int64
}

// A Timeline lists all of a reader's rows, and has in full only those that differ from its last answer.
type Timeline struct {
	Keys    []int64
	Changed []Step
	// Older and Newer say that there are entries before and after these.
	Older, Newer bool
	// Found is the key of the row that has the entry which was asked for. Unfold is set if that is in a run, and Open
	// if the words are not in sight until the row is opened.
	Found        int64
	Unfold, Open bool
}

// A timeline is the run of entries that one reader has fetched.
type timeline struct {
	reader string

	mu           sync.Mutex
	entries      []core.Entry
	older, newer bool
	blocks       []present.Block
	sent         map[int64]stepInputs // by the row's key
}

func (v *Views) timelineOf(reader string) *timeline {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.timeline == nil || v.timeline.reader != reader {
		v.timeline = &timeline{reader: reader}
	}
	return v.timeline
}

func (v *Views) readTimeline(ctx context.Context, q Reading) (Timeline, error) {
	t := v.timelineOf(q.Reader)
	s, err := v.await(ctx, q.Session)
	if err != nil {
		return Timeline{}, err
	}
	fetch := func(query core.Timeline) (core.TimelinePage, error) {
		query.Session = s.ID
		return core.Ask(ctx, v.client, query)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.move(q, fetch); err != nil {
		return Timeline{}, err
	}
	var answer Timeline
	isOpen := func(a present.Action) bool { return slices.Contains(q.Unfolded, a.Entry.Seq) }
	holdsFound := func(a present.Action) bool { return q.Move == toEntry && a.Has(q.Seq) }
	t.blocks = present.Fold(t.entries, func(a present.Action) bool { return isOpen(a) || q.Words != "" && holdsFound(a) })
	if at := slices.IndexFunc(t.blocks, func(b present.Block) bool { return b.Has(q.Seq) }); at >= 0 && q.Move == toEntry {
		found := t.blocks[at]
		answer.Found = keyOf(found)
		answer.Unfold = found.InRun
		answer.Open = found.Run == nil && found.Hides(present.NewWords(q.Words))
	}
	answer.Keys, answer.Changed = t.steps(s)
	answer.Older = t.older
	answer.Newer = t.newer
	return answer, nil
}

type fetcher func(core.Timeline) (core.TimelinePage, error)

func (t *timeline) move(q Reading, fetch fetcher) error {
	switch {
	case q.Move == toEntry:
		return t.fetchAround(q.Seq, fetch)
	case len(t.entries) == 0, q.Move == toEnd && !t.newer:
		return t.fetchEnd(fetch)
	case q.Move == toOlder:
		return t.fetchOlder(fetch)
	case q.Move == toNewer:
		return t.fetchNewer(fetch)
	}
	return nil
}

func (t *timeline) fetchAround(seq int64, fetch fetcher) error {
	page, err := fetch(core.Timeline{From: seq, Limit: pageSize})
	if err != nil {
		return err
	}
	if len(page.Entries) == 0 { // it has been erased
		return t.fetchEnd(fetch)
	}
	t.entries = page.Entries
	t.newer = page.More
	return t.fetchOlder(fetch)
}

func (t *timeline) fetchOlder(fetch fetcher) error {
	page, err := fetch(core.Timeline{Before: t.entries[0].Seq, Limit: pageSize})
	if err == nil {
		t.entries = slices.Concat(page.Entries, t.entries)
		t.older = page.More
	}
	return err
}

func (t *timeline) fetchNewer(fetch fetcher) error {
	last := len(t.entries) - 1
	page, err := fetch(core.Timeline{From: t.entries[last].Seq, Limit: pageSize})
	if err == nil {
		t.entries = slices.Concat(t.entries[:last], page.Entries)
		t.newer = page.More
	}
	return err
}

// fetchEnd fetches the latest entries. If they do not reach back to those that are here, the reader keeps its place,
// and the rest count as newer.
func (t *timeline) fetchEnd(fetch fetcher) error {
	page, err := fetch(core.Timeline{Limit: t.tailSize()})
	if err != nil {
		return err
	}
	if len(t.entries) == 0 || !page.More {
		t.entries = page.Entries
		t.older = page.More
		return nil
	}
	joins := slices.IndexFunc(t.entries, func(e core.Entry) bool { return e.Seq == page.Entries[0].Seq })
	if joins < 0 {
		return t.fetchNewer(fetch)
	}
	t.entries = slices.Concat(t.entries[:joins], page.Entries)
	return nil
}

// tailSize gives how many entries to fetch again, so that any recent tool or request that has not ended is among them.
func (t *timeline) tailSize() int {
	if len(t.entries) == 0 {
		return pageSize
	}
	recent := t.entries[max(len(t.entries)-pageSize, 0):]
	open := slices.IndexFunc(recent, func(e core.Entry) bool {
		isOpen := e.Settlement == nil || e.Settlement.Outcome == core.OutcomeOpen
		return e.Kind == core.ToolStarted && e.Result == nil || e.Kind == core.Asked && isOpen
	})
	if open < 0 {
		return leastTail
	}
	return len(recent) - open + leastTail
}
