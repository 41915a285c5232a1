package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/platform/files"
)

// tracked has the names in a tree's index, and what else was last seen in their folders.
type tracked struct {
	indexStamp files.Stamp // zero if it cannot be gone by
	printed    string
	files      []File
	folders    []*folder // each comes after the one that it is in, and the root is first
	// only has the paths of the folders to look in, unless it is nil.
	only map[string]bool
}

// A folder is one with tracked files somewhere below it.
type folder struct {
	path    string // from the root, which is empty. The others end in a slash
	parent  *folder
	entries []string // the tracked ones. A folder's name ends in a slash

	isThere   bool        // at the last look, and not through a link
	stamp     files.Stamp // when it was last read; zero if that cannot be gone by
	untracked []string    // its other entries, by path
}

// reliable gives a stamp that any later change would alter, or else the zero one.
// FAT, which is known by its coarse times, does not always stamp a folder whose entries change.
func reliable(stamp files.Stamp, now time.Time) files.Stamp {
	if !stamp.Settled(now) || stamp.Changed%int64(10*time.Millisecond) == 0 {
		return files.Stamp{}
	}
	return stamp
}

func unchanged(then, now files.Stamp) bool { return then == now && then != files.Stamp{} }

// refresh asks git for the names, if its index has changed.
func (t *tracked) refresh(ctx context.Context, tree Tree) error {
	now := time.Now()
	stamp := files.StampOf(tree.IndexFile())
	if unchanged(t.indexStamp, stamp) {
		return nil
	}
	printed, err := tree.run(ctx, "ls-files", "-z", "--cached")
	if err != nil {
		return err
	}
	t.indexStamp = reliable(stamp, now)
	if printed == t.printed && t.folders != nil {
		return nil
	}
	t.printed = printed
	paths := slices.Compact(records(printed)) // a conflict is listed thrice
	t.files = make([]File, len(paths))
	for i, path := range paths {
		t.files[i] = File{Path: path, Tracked: true}
	}
	t.replaceFolders(foldersOf(paths))
	return nil
}

// foldersOf takes sorted paths.
func foldersOf(paths []string) []*folder {
	current := &folder{}
	folders := []*folder{current}
	for _, path := range paths {
		for !strings.HasPrefix(path, current.path) {
			current = current.parent
		}
		for {
			rest := path[len(current.path):]
			slash := strings.IndexByte(rest, '/')
			if slash < 0 {
				current.entries = append(current.entries, rest)
				break
			}
			current.entries = append(current.entries, rest[:slash+1])
			current = &folder{path: path[:len(current.path)+slash+1], parent: current}
			folders = append(folders, current)
		}
	}
	return folders
}

// replaceFolders keeps what has been read of those in which git tracks the same as before.
func (t *tracked) replaceFolders(folders []*folder) {
	earlier := make(map[string]*folder, len(t.folders))
	for _, f := range t.folders {
		earlier[f.path] = f
	}
	for _, f := range folders {
		if was := earlier[f.path]; was != nil && slices.Equal(was.entries, f.entries) {
			f.stamp = was.stamp
			f.untracked = was.untracked
		}
	}
	t.folders = folders
}

// untracked gives the files and folders that are not tracked, but are directly in a folder that is.
func (t *tracked) untracked(root string) (paths []string) {
	now := time.Now()
	for _, f := range t.folders {
		if t.only != nil && !t.only[f.path] {
			continue
		}
		full := filepath.Join(root, f.path)
		stamp := files.StampOf(full)
		f.isThere = f.parent == nil || f.parent.isThere && stamp.IsFolder()
		if !f.isThere {
			continue
		}
		if !unchanged(f.stamp, stamp) {
			f.stamp = reliable(stamp, now)
			f.read(full)
		}
		paths = append(paths, f.untracked...)
	}
	return paths
}

func (f *folder) read(full string) {
	entries, err := os.ReadDir(full)
	if err != nil { // git passes over such a folder too
		f.stamp = files.Stamp{}
	}
	f.untracked = nil
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		_, isTracked := slices.BinarySearch(f.entries, name)
		if !isTracked && entry.Name() != ".git" {
			f.untracked = append(f.untracked, f.path+entry.Name())
		}
	}
}
