package checkpoint

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// maxProbed is how many entries that are not covered are looked at after a turn, to name what has changed among them.
const maxProbed = 20_000

// changedSince reports whether a file, or one of the entries nearest the top of a folder, has changed after a time.
func changedSince(path string, since time.Time, entries int) bool {
	for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
		stamp := files.StampOf(queue[0])
		if stamp == (files.Stamp{}) || stamp.Changed >= since.UnixNano() {
			return true
		}
		if entries <= 0 || !stamp.IsFolder() {
			continue
		}
		for _, entry := range someEntries(queue[0], entries) {
			entries--
			if entry.Name() != ".git" {
				queue = append(queue, filepath.Join(queue[0], entry.Name()))
			}
		}
	}
	return false
}

// nameUnkept adds to an ended turn the names of the uncovered files and folders that changed. No agent waits for it.
func (p *project) nameUnkept(t *turn, uncovered map[string]bool, since time.Time) error {
	known := len(t.Unkept)
	for name := range uncovered {
		full := p.fullPath(name)
		if isAccountedFor(t, full) || slices.Contains(t.Unkept, displayName(name)) || len(t.Unkept) >= maxNamed {
			continue
		}
		if changedSince(full, since, maxProbed/len(uncovered)) {
			t.Unkept = append(t.Unkept, displayName(name))
			t.Uncovered = t.Uncovered || !isGenerated(name) || !files.Exists(full)
		}
	}
	if len(t.Unkept) == known || t.ID == 0 {
		return nil
	}
	defer p.manager.reportRevised(t.Session)
	return p.manager.storeTurn(&t.Turn, nil)
}

// isAccountedFor reports whether a change at an uncovered path needs no mention, because the turn lists it after all
// or because it is not the turn's work.
func isAccountedFor(t *turn, path string) bool {
	if t.changes[path] != nil || withinAny(path, t.ownFolders) {
		return true
	}
	if !files.StampOf(filepath.Join(path, ".git")).IsRegular() {
		return false
	}
	// The path is a worktree. Its changes are in the checkpoints of whoever works in it, unless a subagent has run
	// commands there.
	_, entered := t.Heads[path]
	for folder := range t.workedIn {
		if !entered && files.Within(folder, path) {
			return false
		}
	}
	return true
}

// markCopies looks for copies of ignored files among the files that a turn has made.
// A copy is as private as its original, and may be all that is left of an original that was too large to be kept.
func (p *project) markCopies(t *turn) {
	private := map[[32]byte]bool{}
	for _, f := range p.allFiles() {
		if f.ignored {
			private[f.Hash] = true
		}
	}
	for _, c := range t.changes {
		if c.Ignored {
			private[c.Before.Hash] = true
		}
	}
	lostSizes := map[int64]bool{}
	for name, size := range t.large {
		if files.StampOf(p.fullPath(name)).Size != size {
			lostSizes[size] = true
		}
	}
	removed := p.hasRemovedUncovered(t)
	for path, c := range t.changes {
		if c.Before.HasContent() || c.After.Size == 0 {
			continue
		}
		c.Ignored = c.Ignored || private[c.After.Hash] || lostSizes[c.After.Size]
		if lostSizes[c.After.Size] || removed {
			t.doubts[path] = core.MovedIn
		}
	}
}

// hasRemovedUncovered reports whether something has gone that neither a checkpoint nor a build can bring back.
// Any new file, such as an archive, may then be all that is left of the removed files.
func (p *project) hasRemovedUncovered(t *turn) bool {
	for name := range t.uncovered {
		full := p.fullPath(name)
		_, entered := t.Heads[full]
		if !isGenerated(name) && !entered && !isAccountedFor(t, full) && !files.Exists(full) {
			return true
		}
	}
	return false
}

// largeFiles returns the sizes of the files that are not covered only because they are too large.
func (p *project) largeFiles() map[string]int64 {
	sizes := map[string]int64{}
	for name := range p.lastSweep.uncovered {
		if !strings.HasSuffix(name, "/") && !isGenerated(name) {
			sizes[name] = files.StampOf(p.fullPath(name)).Size
		}
	}
	return sizes
}
