package history

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"skerry/core"
)

const (
	followEvery = 500 * time.Millisecond
	// Agents go on writing for a while after their last hook.
	followFor  = 15 * time.Second
	indexEvery = 10 * time.Second
)

// Follow reads along in the transcripts of sessions that are at work, until ctx ends. With none, it sleeps.
func (h *History) Follow(ctx context.Context) {
	snapshots, err := h.hub.WatchStates(ctx)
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
			case <-core.NextBeat(followEvery):
			}
			sizes, active = h.readAlong(ctx, sizes)
			if time.Since(indexedAt) > indexEvery {
				h.index(ctx)
				indexedAt = time.Now()
			}
		}
	}
}

// readAlong reads the files that have grown. A session at rest is looked at only when something else has changed.
func (h *History) readAlong(ctx context.Context, before map[string]int64) (sizes map[string]int64, active bool) {
	sizes = make(map[string]int64, len(before))
	for _, session := range h.hub.Rows() {
		agent := h.agents.Named(session.Agent)
		historian, writes := agent.(core.Historian)
		if !writes || !filepath.IsAbs(session.Transcript) {
			continue
		}
		h.noteAccount(agent, session.Account)
		active = active || session.Busy() || time.Since(session.HeardAt) < followFor
		paths := []string{session.Transcript}
		if size := sizeOf(session.Transcript); size != before[session.Transcript] {
			paths = append(paths, historian.Companions(session.Transcript)...)
		}
		for _, path := range paths {
			sizes[path] = sizeOf(path)
			if sizes[path] == before[path] {
				continue
			}
			if err := h.readToEnd(ctx, source{agent: agent, path: path, session: session.ID}); core.Passing(err) {
				sizes[session.Transcript] = -1 // to be tried again, even if it grows no more
				sizes[path] = -1
				active = true
			}
		}
	}
	return sizes, active
}

func (h *History) readToEnd(ctx context.Context, from source) (err error) {
	for more := true; more && ctx.Err() == nil; {
		more, err = h.readOn(ctx, from)
		if !core.Passing(err) { // the hub tells of a store that takes nothing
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
