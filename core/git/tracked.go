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
	indexStamp files.Stamp // zero if it cannot be relied on
	printed    string      // the names as git printed them
	files      []File
	folders    []*folder // the root is first, and each folder comes after its parent
	// only has the paths of the folders to look in. If it is nil, all folders are looked in.
	only map[string]bool
}

// A folder is a folder with tracked files somewhere below it.
type folder struct {
	path    string // relative to the root, with a final slash; empty for the root itself
	parent  *folder
	entries []string // the names of the tracked entries; a folder's name ends in a slash

	isThere   bool        // the folder existed at the last look, and was not reached through a link
	stamp     files.Stamp // from when the folder was last read; zero if it cannot be relied on
	untracked []string    // the paths of the other entries
}

// reliable returns stamp if any later change would alter it, and otherwise the zero stamp.
// FAT, which is known by its coarse times, does not always stamp a folder whose entries change.
func reliable(stamp files.Stamp, now time.Time) files.Stamp {
	if !stamp.Settled(now) || stamp.Changed%int64(10*time.Millisecond) == 0 {
		return files.Stamp{}
	}
	return stamp
}

func unchanged(then, now files.Stamp) bool { return then == now && then != files.Stamp{} }

// refresh asks git for the tracked names, if the index has changed.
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
	paths := slices.Compact(records(printed)) // a file with a conflict is listed three times
	t.files = make([]File, len(paths))
	for i, path := range paths {
		t.files[i] = File{Path: path, Tracked: true}
	}
	t.replaceFolders(foldersOf(paths))
	return nil
}

// foldersOf returns the folders that hold some sorted paths.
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

// replaceFolders takes on new folders. It keeps what has been read of each folder whose tracked entries are unchanged.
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

// untracked returns the files and folders that are not tracked, but are directly inside a tracked folder.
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
	if err != nil { // git skips an unreadable folder too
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
