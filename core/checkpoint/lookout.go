package checkpoint

import (
	"maps"
	"slices"
	"time"

	"skerry/core/checkpoint/storage"
	"skerry/platform/filewatch"
)

// A lookout has the system tell which files a glance has to look at.
// Checkpoints do not go by it, since the system misses some changes.
type lookout struct {
	filewatch.Watch
	// checkedAt is when the last checkpoint looked at every file.
	checkedAt time.Time
	// current says that it has the folders of the last sweep.
	current bool
	// unwatched are the files that can change without news. They were picked from so many.
	unwatched []*file
	among     int
}

func (p *project) takeNews() filewatch.News {
	if !p.lookout.current {
		var folders []string
		for name, folder := range p.folders {
			if folder.inode != 0 {
				folders = append(folders, name)
			}
		}
		p.lookout.Follow(p.tree.Root, folders)
		p.lookout.current = true
		p.lookout.among = 0
	}
	return p.lookout.Take()
}

// unwatch gives back what the system keeps for the project.
func (p *project) unwatch() { p.lookout.Close() }

// suspects gives the files and the folders that may have changed, going by some news.
func (p *project) suspects(news filewatch.News) (suspects, folders []*file) {
	if !news.Known || !p.lookout.current {
		p.lookout.among = 0 // a look at all files may find new links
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

// unwatchedFiles gives those whose folder may not be followed, and those with a name in another.
func (p *project) unwatchedFiles() []*file {
	if p.lookout.among != len(p.known) {
		p.lookout.among = len(p.known)
		p.lookout.unwatched = nil
		for _, f := range p.allFiles() {
			f.unwatched = f.linked || f.Kind == storage.Absent || f.listedIn != p.seen.count
			if f.unwatched {
				p.lookout.unwatched = append(p.lookout.unwatched, f)
			}
		}
	}
	return p.lookout.unwatched
}

// unwatchAll is for when all jobs have ended.
func (k *Manager) unwatchAll() {
	k.mu.Lock()
	projects := slices.Collect(maps.Values(k.projects))
	k.mu.Unlock()
	for _, p := range projects {
		p.unwatch()
	}
}
