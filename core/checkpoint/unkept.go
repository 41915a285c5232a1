package checkpoint

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// maxProbed is how many entries of all that is not covered are looked at after a turn, to name what has changed.
const maxProbed = 20_000

// changedSince reports whether a file, or anything near the top of a folder, has changed after a time.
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

// nameUnkept notes in a turn that has ended what it changed of all that is not covered. No agent waits for this.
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

// isAccountedFor reports whether what happens at a path that is not covered is listed after all, or is not the turn's.
func isAccountedFor(t *turn, path string) bool {
	if t.changes[path] != nil || withinAny(path, t.ownFolders) {
		return true
	}
	if !files.StampOf(filepath.Join(path, ".git")).IsRegular() {
		return false
	}
	// It is a worktree. Unless a subagent has run commands there, it is in the checkpoints of whoever works in it.
	_, entered := t.Heads[path]
	for folder := range t.workedIn {
		if !entered && files.Within(folder, path) {
			return false
		}
	}
	return true
}

// markCopies looks among the files that a turn has made for copies of ignored ones.
// A copy is as private as its original, and may be all that is left of one that was too large to be kept.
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
// Any new file may then be what is left of it, such as an archive.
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

// largeFiles gives the sizes of the files that only their size keeps from being covered.
func (p *project) largeFiles() map[string]int64 {
	sizes := map[string]int64{}
	for name := range p.lastSweep.uncovered {
		if !strings.HasSuffix(name, "/") && !isGenerated(name) {
			sizes[name] = files.StampOf(p.fullPath(name)).Size
		}
	}
	return sizes
}
