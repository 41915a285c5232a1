package history

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

const (
	followEvery = 500 * time.Millisecond
	// Agents go on writing for a while after their last hook.
	followFor  = 15 * time.Second
	indexEvery = 10 * time.Second
	// filesAtOnce limits the memory of the drafts that are read only to be stored.
	filesAtOnce = 200
)

// Run follows the transcripts of sessions that are at work, until ctx ends. While none is at work, it sleeps.
func (h *History) Run(ctx context.Context) {
	snapshots, err := h.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	sizes := map[string]int64{}
	indexedAt := time.Now()
	for range snapshots {
		for active := true; active; {
			select {
			case <-ctx.Done():
				return
			case <-core.NextAlignedTick(followEvery):
			}
			sizes, active = h.readAlong(ctx, sizes)
			if time.Since(indexedAt) > indexEvery {
				h.index(ctx)
				indexedAt = time.Now()
			}
		}
	}
}

// readAlong reads the files that have grown since they had the sizes in before, and returns their new sizes.
// active is false if every session is at rest. Run then waits for the hub's next snapshot before it looks again.
func (h *History) readAlong(ctx context.Context, before map[string]int64) (sizes map[string]int64, active bool) {
	if h.readAgain.Swap(false) {
		before = nil
	}
	sizes = make(map[string]int64, len(before))
	var grown []source
	for _, session := range h.Hub.Rows() {
		agent := h.Agents.Named(session.Agent)
		transcripts, hasTranscripts := agent.(adapter.TranscriptReader)
		if !hasTranscripts || !filepath.IsAbs(session.Transcript) {
			continue
		}
		h.noteAccount(agent, session.Account)
		active = active || session.Busy() || time.Since(session.HeardAt) < followFor
		paths := []string{session.Transcript}
		if size := sizeOf(session.Transcript); size != before[session.Transcript] {
			paths = append(paths, transcripts.Companions(session.Transcript)...)
		}
		for _, path := range paths {
			sizes[path] = sizeOf(path)
			if sizes[path] != before[path] {
				grown = append(grown, source{agent: agent, path: path, session: session.ID})
			}
		}
	}
	if err := h.readGrown(ctx, grown, sizes); err != nil {
		h.readAgain.Store(true)
		active = true
	}
	return sizes, active
}

// readGrown adds to the files' drafts, and stores the drafts that cannot wait.
// It fails only if the store cannot be written for now.
func (h *History) readGrown(ctx context.Context, grown []source, sizes map[string]int64) error {
	for group := range slices.Chunk(grown, filesAtOnce) {
		var urgent []*draft
		var news []core.Event
		for _, from := range group {
			d, err := h.growDraft(ctx, from, sizes[from.path])
			switch {
			case core.IsTemporary(err):
				return err
			case d == nil:
			case d.mayWait() && h.working(from.session):
				news = append(news, h.newsOf(d.untold())...)
				h.drafts.put(d)
			default:
				urgent = append(urgent, d)
			}
		}
		h.report(news)
		if err := h.storeDrafts(ctx, urgent); err != nil {
			return err
		}
	}
	due := func(session string) bool { return !h.working(session) }
	if time.Since(h.storedAt) >= storeEvery {
		h.storedAt = time.Now()
		due = everySession
	}
	return h.storeDrafts(ctx, h.drafts.takeWhere(due))
}

// growDraft takes a file's draft, or starts a draft, and adds what is new. It returns nil if the file has nothing new,
// or if the draft could not grow and the file has been read to its end instead.
func (h *History) growDraft(ctx context.Context, from source, size int64) (d *draft, err error) {
	d = h.drafts.take(from.path)
	if d == nil {
		d, err = h.beginDraft(ctx, from)
	}
	if d == nil && err == nil {
		return nil, nil
	}
	if err == nil && d.canGrow(size) {
		if growErr := d.grow(size); growErr == nil {
			return d, nil
		}
	}
	// What was read of a file that has since been cut or removed is kept.
	if d != nil && len(d.read.Events) > 0 {
		if err := h.storeDrafts(ctx, []*draft{d}); err != nil {
			return nil, err
		}
	}
	return nil, h.readToEnd(ctx, from)
}

func (h *History) working(id string) bool {
	session := h.Hub.Session(id)
	return session != nil && session.Busy()
}

func (h *History) readToEnd(ctx context.Context, from source) (err error) {
	for more := true; more && ctx.Err() == nil; {
		more, err = h.readOn(ctx, from)
		if !core.IsTemporary(err) { // the hub already reports a store that cannot be written
			warn(ctx, from, err)
		}
	}
	return err
}

func warn(ctx context.Context, from source, err error) {
	if err != nil && ctx.Err() == nil {
		slog.Warn("cannot read a transcript", "file", from.path, "error", err)
	}
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
