package checkpoint

import (
	"context"
	"io/fs"
	"strings"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// A Record is all that is known of what a session has done to some files. It tells whose an uncommitted line is.
type Record struct {
	// Steps has each file's changes in the session's turns, oldest first, by the file's full path.
	// It also has the files that were deleted in a turn that made a wanted one, since they may have been moved there.
	Steps map[string][]Step
	// Edits has the diffs that the session's edit tools reported, by the file's full path.
	Edits map[string][]string
	// Touched has the files that changed while one of the session's tools ran, by their full paths.
	Touched map[string]bool
	// Whole says that checkpoints cover all of the session's work.
	Whole bool
}

// A Step is what became of a file in one turn.
type Step struct {
	Before, After State
	Doubt         core.Doubt
	Turn          int
	Guessed       bool // as in [storage.Change]
}

// A State is a file at one checkpoint.
type State struct {
	Content string
	Mode    fs.FileMode
	// Known is false if the content is not kept.
	Known, Exists bool
}

// RecordOf returns what a session has done to the files that are wanted. It fails while the session is in a turn,
// unless open turns will do.
func (m *Manager) RecordOf(ctx context.Context, session string, wanted map[string]bool, open bool) (Record, error) {
	record := Record{Steps: map[string][]Step{}, Edits: map[string][]string{}, Touched: map[string]bool{}}
	s, err := m.setOf(ctx, core.Scope{Session: session})
	switch {
	case err != nil:
		return record, err
	case !open && (s.open || s.Obstacle != nil && s.Obstacle.Is(core.ErrTurnOpen)):
		return record, core.NewMessage("commit.busy")
	}
	if err := m.readEdits(ctx, s.session, wanted, &record); err != nil || len(s.stored) == 0 {
		return record, err
	}
	record.Whole = !m.missedSince(ctx, session, s.stored) && s.stored[0].Number == 1
	for _, t := range s.stored {
		record.Whole = record.Whole && t.Gap() == nil
	}
	changes, err := s.store.Changes(ctx, session, 0)
	sources := possibleSources(changes, wanted)
	for _, c := range changes {
		if (wanted[c.Path] || sources[c.Path]) && c.Progress != storage.Waiting {
			step := Step{Turn: c.Turn, Doubt: c.Doubt, Guessed: c.Guessed}
			step.Before = stateOf(ctx, s.store, c.Before)
			step.After = stateOf(ctx, s.store, c.After)
			record.Steps[c.Path] = append(record.Steps[c.Path], step)
		}
	}
	return record, err
}

// possibleSources returns the files that were deleted in a turn that made one of the wanted files.
func possibleSources(changes []storage.Change, wanted map[string]bool) map[string]bool {
	making := map[int]bool{}
	for _, c := range changes {
		making[c.Turn] = making[c.Turn] || wanted[c.Path] && c.Before.Kind == storage.Absent
	}
	sources := map[string]bool{}
	for _, c := range changes {
		sources[c.Path] = sources[c.Path] || making[c.Turn] && c.After.Kind == storage.Absent
	}
	return sources
}

func stateOf(ctx context.Context, store *storage.Store, version storage.Version) State {
	content, err := store.Content(ctx, version)
	known := err == nil && notKept(version) == nil
	return State{Content: string(content), Mode: version.Mode, Known: known, Exists: version.Kind != storage.Absent}
}

// readEdits fills in what the log says of a session's tools.
func (m *Manager) readEdits(ctx context.Context, session core.Session, wanted map[string]bool, record *Record) error {
	root := files.Resolve(session.Root)
	resolve := func(path string) string { return files.Under(root, files.NameIn(session.Root, path)) }
	edits, err := m.loggedEdits(ctx, session)
	if err != nil {
		return err
	}
	for path, entries := range edits {
		if wanted[resolve(path)] {
			record.Edits[resolve(path)] = strings.Split(m.loggedDiff(ctx, path, entries).Diff, "\n")
		}
	}
	return m.Log.EachEntry(ctx, session.ID, session.StartedAt.AddDate(-1, 0, 0), func(e core.Entry) bool {
		if e.Kind == core.FilesChanged {
			for _, path := range e.Call.Files {
				record.Touched[resolve(path)] = true
			}
		}
		return true
	})
}
