package checkpoint

import (
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// A project is one folder, with every turn that is open in it.
type project struct {
	manager *Manager
	tree    git.Tree
	id      atomic.Int64

	// The manager's lock guards these fields.
	last    chan struct{} // closed when the latest job is done
	pending int           // the number of jobs that are queued or running
	overdue bool          // an agent has given up waiting for the pending jobs
	usedAt  time.Time

	// Only the project's jobs touch these fields.
	store     *storage.Store
	known     map[string]*file
	open      map[string]*turn // by session
	inOrder   []*file          // see allFiles
	folders   map[string]*file
	lister    git.Lister
	watcher   watcher
	lastSweep sweepResult
	git       repository
}

// A file is what a project knows of one file or folder. Its Path is relative to the project's root if it is inside.
type file struct {
	storage.File
	inode     uint64 // known even while the stamp is too fresh to keep
	listedIn  int    // the number of the last sweep that listed the file
	ignored   bool
	linked    bool      // the file has hard links
	ordered   bool      // the file is in the project's inOrder
	unwatched bool      // the file is in the watcher's unwatched
	lookedAt  time.Time // when the file was last looked at on its own, at a tool's start or end
}

// A sweepResult is what a sweep found.
type sweepResult struct {
	count int // the number of the sweep
	at    time.Time
	// listedAt is when the files were last listed. A quick sweep lists none, so it may miss a new file in a folder that
	// held no files.
	listedAt  time.Time
	listed    bool            // the project's files could be listed
	uncovered map[string]bool // files, and folders with a final slash
	latest    int64           // the latest change time of the files that were looked at
	gaps      []*core.Message
	// rulesChanged means that a .gitignore has changed since the sweep.
	rulesChanged bool
}

// load reads the project's files from the store, unless that has been done.
func (p *project) load() error {
	if p.known != nil {
		return nil
	}
	store, err := p.manager.openStore()
	if err != nil {
		return err
	}
	id, stored, err := store.Project(p.manager.Lifetime, p.tree.Root)
	if err != nil {
		return err
	}
	p.id.Store(id)
	p.store = store
	p.known = make(map[string]*file, len(stored))
	for _, f := range stored {
		p.add(&file{File: f})
	}
	return nil
}

func (p *project) add(f *file) {
	p.known[f.Path] = f
	p.inOrder = append(p.inOrder, f)
	f.ordered = true
}

// allFiles returns the known files, mostly grouped by folder. The system looks files up much faster in that order.
func (p *project) allFiles() []*file {
	if len(p.inOrder) < len(p.known) {
		for _, f := range p.known {
			if !f.ordered {
				p.add(f)
			}
		}
	}
	return p.inOrder
}

func (p *project) fullPath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.tree.Root, name)
}

// uncoveredIn returns the file or folder that kept a path out of the sweep, or "" if the path was covered.
func (s sweepResult) uncoveredIn(name string) string {
	if !s.listed || s.uncovered[name] || filepath.IsAbs(name) || strings.Contains("/"+name, "/.git/") {
		return name
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if s.uncovered[dir+"/"] {
			return dir + "/"
		}
	}
	return ""
}

// A moment is when a file last changed.
type moment struct {
	at    time.Time
	since time.Time // when the file was last looked at before the change
	vague bool      // the change could have come at any time from since to at
}

// changedAt says when a file last changed. If the file was deleted, or came in a folder that was moved, only a folder
// above it can tell.
func (p *project) changedAt(s sighting) moment {
	f := s.file
	m := moment{at: time.Unix(0, s.stamp.Changed), since: p.lastSweep.at}
	switch {
	case f.Kind == storage.Absent:
		m.since = p.lastSweep.listedAt
	case !s.replaced && m.at.Before(m.since) && !m.at.Before(p.watcher.checkedAt):
		m.since = p.watcher.checkedAt // the quick sweeps since the last checkpoint have missed the change
	}
	path := p.fullPath(f.Path)
	for m.at.Before(m.since) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		m.at = time.Unix(0, files.StampOf(path).Changed)
		m.vague = true
	}
	if m.at.Before(f.lookedAt) {
		m.at = f.lookedAt
	}
	if m.since.Before(f.lookedAt) {
		m.since = f.lookedAt
	}
	return m
}
