package checkpoint

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// A Log reads the sessions' timelines.
type Log interface {
	EachEntry(ctx context.Context, session string, from time.Time, visit func(core.Entry) bool) error
	EachEdit(ctx context.Context, session string, visit func(core.Entry) bool) error
	EntryBody(ctx context.Context, q core.EntryBody) (core.Body, error)
}

// loggedEdits returns the numbers of the log entries of a session's edit tools, by file.
// They stand in for checkpoints in a session that has none.
func (m *Manager) loggedEdits(ctx context.Context, session core.Session) (map[string][]int64, error) {
	edits := map[string][]int64{}
	own := m.ownFolders(session.Facts)
	err := m.Log.EachEdit(ctx, session.ID, func(e core.Entry) bool {
		for _, path := range e.Call.Files {
			if !e.Unsure && !withinAny(path, own) {
				edits[path] = append(edits[path], e.Seq)
			}
		}
		return true
	})
	return edits, err
}

func (m *Manager) loggedFiles(ctx context.Context, session core.Session) ([]core.ChangedFile, error) {
	edits, err := m.loggedEdits(ctx, session)
	listed := []core.ChangedFile{}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		name := files.NameIn(session.Root, path)
		version := m.versionOf(edits[path])
		listed = append(listed, core.ChangedFile{ID: core.FileID(path), Path: name, Kind: core.FileEdited, Version: version})
	}
	return listed, err
}

func (m *Manager) loggedComparer(ctx context.Context, s *set) (comparer, error) {
	edits, err := m.loggedEdits(ctx, s.session)
	paths := map[string]string{}
	for path := range edits {
		paths[core.FileID(path)] = path
	}
	compareFile := func(id string) (core.Comparison, error) {
		path := paths[id]
		return m.loggedDiff(ctx, path, edits[path]), nil
	}
	return compareFile, err
}

// loggedDiff joins the diffs that edit tools reported for one file.
func (m *Manager) loggedDiff(ctx context.Context, path string, entries []int64) core.Comparison {
	var patch strings.Builder
	for i := 0; i < len(entries) && patch.Len() <= maxDiff; i++ {
		body, _ := m.Log.EntryBody(ctx, core.EntryBody{Seq: entries[i]}) // an old entry's body has been pruned
		for _, change := range body.Call.Changes {
			sameFile := strings.HasSuffix(path, strings.TrimPrefix(change.Path, "./"))
			if change.Diff == "" || !sameFile {
				continue
			}
			if !strings.HasPrefix(change.Diff, "@@ ") {
				patch.WriteString("@@ \n")
			}
			patch.WriteString(strings.TrimSuffix(change.Diff, "\n") + "\n")
		}
	}
	remark := core.NewMessage("remark.logged")
	if patch.Len() == 0 {
		remark = core.NewMessage("error.bodyGone")
	}
	return withHunks(core.Comparison{Remarks: []*core.Message{remark}}, core.Hunks("\n"+patch.String()))
}
