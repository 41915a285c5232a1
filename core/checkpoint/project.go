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

	// The keeper's lock guards these.
	last    chan struct{}
	pending int
	overdue bool // an agent has given up waiting for it
	usedAt  time.Time

	// Only its jobs touch these.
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

// A file is named from the project's root if it is in there.
type file struct {
	storage.File
	inode     uint64 // also while its stamp is too fresh to keep
	listedIn  int    // the last sweep in which git named it
	ignored   bool
	linked    bool      // it has other names
	ordered   bool      // it is in the project's inOrder
	unwatched bool      // it is among those of the lookout
	lookedAt  time.Time // on its own, at a tool's start or end
}

// A sweepResult is what the last sweep found.
type sweepResult struct {
	count     int
	at        time.Time
	listedAt  time.Time       // a glance does not move it, and may miss a new file in a folder that held none
	listed    bool            // its files could be named
	uncovered map[string]bool // files, and folders with a slash
	latest    int64           // of the stamps that it looked at
	gaps      []*core.Message
	// rulesChanged says that a .gitignore has changed since.
	rulesChanged bool
}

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

// allFiles gives the known files, mostly by folder. The system looks them up much faster so than at random.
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

// uncoveredIn gives the file or folder that kept a path out of the last sweep, or "".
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

// A moment is when a file last changed. It had not been looked at since another time.
type moment struct {
	at, since time.Time
	vague     bool // it could have been at any time between the two
}

// changedAt says when a path last changed. For one that was deleted, or came in a folder that was moved, only a folder above can tell.
func (p *project) changedAt(s sighting) moment {
	f := s.file
	m := moment{at: time.Unix(0, s.stamp.Changed), since: p.lastSweep.at}
	switch {
	case f.Kind == storage.Absent:
		m.since = p.lastSweep.listedAt
	case !s.replaced && m.at.Before(m.since) && !m.at.Before(p.watcher.checkedAt):
		m.since = p.watcher.checkedAt // the glances since then have missed it
	}
	for path := p.fullPath(f.Path); m.at.Before(m.since) && path != filepath.Dir(path); m.vague = true {
		path = filepath.Dir(path)
		m.at = time.Unix(0, files.StampOf(path).Changed)
	}
	if m.at.Before(f.lookedAt) {
		m.at = f.lookedAt
	}
	if m.since.Before(f.lookedAt) {
		m.since = f.lookedAt
	}
	return m
}
