package filewatch

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skerry/platform/files"
)

// Past this many names, looking at everything is about as quick.
const maxNames = 10_000

// A Watch follows folders below one root. The zero Watch follows none. Only one goroutine may use it at a time.
type Watch struct {
	root    string
	inode   uint64 // of the root, when its folders were added
	wanted  []string
	refused bool // the system cannot follow all of those

	// The kernel's lock guards these, since reading for one Watch brings the news of all.
	followed map[string]int // the kernel's number for each folder
	touched  map[string]bool
	known    bool
}

// Follow names the folders, from the root, which is ".". All the folders above one have to be among them.
// It costs nothing until [Watch.Take].
func (w *Watch) Follow(root string, folders []string) {
	w.root = root
	w.wanted = folders
	w.refused = false
	wanted := make(map[string]bool, len(folders))
	for _, folder := range folders {
		wanted[folder] = true
	}
	kernel.Lock()
	defer kernel.Unlock()
	for folder := range w.followed {
		if !wanted[folder] {
			kernel.remove(w, folder)
		}
	}
	w.known = w.known && len(w.followed) == len(folders)
}

// Peek gives the news since the last [Watch.Take].
func (w *Watch) Peek() News { return w.news(false) }

// Take gives the news since the last time, and starts afresh.
func (w *Watch) Take() News {
	news := w.news(true)
	if !news.Known && !w.refused {
		w.addMissing()
	}
	return news
}

func (w *Watch) news(take bool) News {
	if w.refused {
		return News{}
	}
	// Nothing tells when a folder above the root is moved.
	inode := files.StampOf(w.root).Inode
	kernel.Lock()
	defer kernel.Unlock()
	kernel.read()
	if inode != w.inode {
		w.inode = inode
		w.drop(".")
	}
	news := News{Known: w.known}
	if w.known {
		news.Names = slices.Collect(maps.Keys(w.touched))
	}
	if take {
		w.touched = nil
	}
	return news
}

// addMissing takes the lock for each folder, because there can be thousands.
func (w *Watch) addMissing() {
	kernel.Lock()
	w.known = len(w.wanted) > 0
	w.refused = !kernel.hasRoom(len(w.wanted) - len(w.followed))
	kernel.Unlock()
	for i := 0; i < len(w.wanted) && !w.refused; i++ {
		kernel.Lock()
		w.refused = !kernel.add(w, w.wanted[i])
		kernel.Unlock()
	}
	if w.refused {
		w.Close()
	}
}

// Close gives the system's watches back. A later [Watch.Take] asks for them again.
func (w *Watch) Close() {
	kernel.Lock()
	defer kernel.Unlock()
	w.drop(".")
}

// drop stops following a folder and all below it. It needs the lock.
func (w *Watch) drop(top string) {
	w.known = false
	inside := top + "/"
	for folder := range w.followed {
		if top == "." || folder == top || strings.HasPrefix(folder, inside) {
			kernel.remove(w, folder)
		}
	}
}

// touch needs the lock.
func (w *Watch) touch(folder, entry string) {
	if w.touched == nil {
		w.touched = map[string]bool{}
	}
	if len(w.touched) >= maxNames {
		w.known = false
		return
	}
	w.touched[filepath.Join(folder, entry)] = true
}
