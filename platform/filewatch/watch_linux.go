package filewatch

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skerry/platform/files"
)

// maxNames is the number of touched names past which looking at everything is about as quick.
const maxNames = 10_000

// A Watch follows folders below one root. The zero Watch follows none. Only one goroutine may use it at a time.
type Watch struct {
	root    string
	inode   uint64 // the root's inode when its folders were added
	wanted  []string
	refused bool // the system cannot follow all the wanted folders

	// The kernel's lock guards the fields below, because reading for one Watch brings the news of all.
	followed map[string]int // the kernel's number for each folder
	touched  map[string]bool
	known    bool
}

// Follow sets the folders to follow, relative to the root, which is ".". Each folder's parents must be
// among them. Nothing is asked of the system until [Watch.Take].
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

// Peek returns the news since the last [Watch.Take].
func (w *Watch) Peek() News { return w.news(false) }

// Take returns the news since the last Take, and starts afresh.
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
	// No event comes when a folder above the root is moved, so the root's inode is compared.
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

// addMissing follows the wanted folders that are not yet followed. It takes the lock once for each
// folder, because there can be thousands.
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

// drop stops following a folder and all folders below it. The caller holds the kernel's lock.
func (w *Watch) drop(top string) {
	w.known = false
	inside := top + "/"
	for folder := range w.followed {
		if top == "." || folder == top || strings.HasPrefix(folder, inside) {
			kernel.remove(w, folder)
		}
	}
}

// touch notes a change to a folder's entry or, if entry is "", to the folder. The caller holds the kernel's lock.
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
