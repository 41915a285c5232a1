package checkpoint

import (
	"maps"
	"slices"
	"time"

	"skerry/core/checkpoint/storage"
	"skerry/platform/filewatch"
)

// A watcher learns from the system which files a quick sweep has to look at.
// Checkpoints do not rely on it, since the system misses some changes.
type watcher struct {
	filewatch.Watch
	// checkedAt is when the last checkpoint looked at every file.
	checkedAt time.Time
	// current means that the watcher follows the folders of the last sweep.
	current bool
	// unwatched holds the files that can change without the system reporting it.
	unwatched []*file
	// pickedFrom is how many files were known when unwatched was filled. Setting it to 0 has unwatched filled again.
	pickedFrom int
}

// takeNews returns what the system has reported since the last call, and makes the watcher current.
func (p *project) takeNews() filewatch.News {
	if !p.watcher.current {
		var folders []string
		for name, folder := range p.folders {
			if folder.inode != 0 {
				folders = append(folders, name)
			}
		}
		p.watcher.Follow(p.tree.Root, folders)
		p.watcher.current = true
		p.watcher.pickedFrom = 0
	}
	return p.watcher.Take()
}

// unwatch releases the watches that the system keeps for the project.
func (p *project) unwatch() { p.watcher.Close() }

// suspects returns the files and the folders that may have changed, according to news.
func (p *project) suspects(news filewatch.News) (suspects, folders []*file) {
	if !news.Known || !p.watcher.current {
		p.watcher.pickedFrom = 0 // a look at all files may find new links
		return p.allFiles(), slices.Collect(maps.Values(p.folders))
	}
	suspects = slices.Clone(p.unwatchedFiles())
	for _, name := range news.Names {
		if f := p.known[name]; f != nil && !f.unwatched {
			suspects = append(suspects, f)
		}
		if folder := p.folders[name]; folder != nil {
			folders = append(folders, folder)
		}
	}
	return suspects, folders
}

// unwatchedFiles returns the files whose folder may not be watched, and the files that have hard links.
func (p *project) unwatchedFiles() []*file {
	if p.watcher.pickedFrom != len(p.known) {
		p.watcher.pickedFrom = len(p.known)
		p.watcher.unwatched = nil
		for _, f := range p.allFiles() {
			f.unwatched = f.linked || f.Kind == storage.Absent || f.listedIn != p.lastSweep.count
			if f.unwatched {
				p.watcher.unwatched = append(p.watcher.unwatched, f)
			}
		}
	}
	return p.watcher.unwatched
}

// unwatchAll releases the watches of all projects. Call it only after all jobs have ended.
func (m *Manager) unwatchAll() {
	m.mu.Lock()
	projects := slices.Collect(maps.Values(m.projects))
	m.mu.Unlock()
	for _, p := range projects {
		p.unwatch()
	}
}
