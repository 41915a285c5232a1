package history

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"time"

	"skerry/core"
)

const (
	// Conversations that no hook has told of are looked for this often.
	importEvery   = 15 * time.Minute
	progressEvery = 300 * time.Millisecond
)

// Import reads every transcript that has something new, latest first, until ctx ends.
func (h *History) Import(ctx context.Context) {
	for {
		h.importOnce(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(importEvery):
		case <-h.newAccount:
		}
	}
}

func (h *History) importOnce(ctx context.Context) {
	if unread := h.unread(ctx); len(unread) > 0 {
		var toldAt time.Time
		for done, from := range unread {
			if time.Since(toldAt) > progressEvery {
				toldAt = time.Now()
				h.hub.Announce(func(s *core.Snapshot) {
					s.Import.Done, s.Import.Total = done, len(unread)
					s.HistoryVersion++
				})
			}
			h.importConversation(ctx, from)
		}
		h.hub.Announce(func(s *core.Snapshot) {
			s.Import = core.Progress{}
			s.HistoryVersion++
		})
	}
	h.index(ctx)
}

func (h *History) unread(ctx context.Context) (sources []source) {
	modified := map[string]time.Time{}
	for _, agent := range h.agents.Connectors() {
		historian, writes := agent.(core.Historian)
		if !writes {
			continue
		}
		for _, path := range h.transcripts(ctx, agent, historian) {
			info, err := os.Stat(path)
			if reading, _ := h.store.Reading(ctx, path); err == nil && info.Mode().IsRegular() && reading.Size != info.Size() {
				sources, modified[path] = append(sources, source{agent: agent, path: path}), info.ModTime()
			}
		}
	}
	slices.SortFunc(sources, func(a, b source) int { return modified[b.path].Compare(modified[a.path]) })
	return sources
}

// importConversation reads the companions before the transcript's end, which is what marks it as read.
func (h *History) importConversation(ctx context.Context, from source) {
	for _, path := range append(from.agent.(core.Historian).Companions(from.path), from.path) {
		for more := true; more && h.mayImport(ctx); h.index(ctx) {
			var err error
			if more, err = h.readOn(ctx, source{agent: from.agent, path: path}); err != nil && ctx.Err() == nil {
				slog.Warn("cannot import a transcript", "file", path, "error", err)
			}
		}
	}
}

func (h *History) index(ctx context.Context) {
	for found, err := true, error(nil); found && err == nil; {
		found, err = h.store.Index(ctx)
	}
}

// mayImport waits while the user has paused the import.
func (h *History) mayImport(ctx context.Context) bool {
	for ctx.Err() == nil && h.hub.Latest().Import.Paused {
		select {
		case <-ctx.Done():
		case <-h.resumed:
		}
	}
	return ctx.Err() == nil
}

func (h *History) pause(_ context.Context, a core.PauseImport) error {
	h.hub.Announce(func(s *core.Snapshot) { s.Import.Paused = a.Paused && s.Import.Total > 0 })
	select {
	case h.resumed <- struct{}{}:
	default:
	}
	return nil
}
