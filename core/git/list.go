package git

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skerry/platform/files"
)

const (
	maxDepth = 8 // of submodules inside submodules
	maxTries = 5 // to list a tree while its index changes
	// maxNames is how many bytes of names go on one command line. Windows allows 32,767 characters in all.
	maxNames = 16 << 10
)

var errIndexChanging = errors.New("the index keeps changing")

// A File is a file that git tracks, or would track if it were added. Checkpoints also list some ignored files.
type File struct {
	Path    string
	Tracked bool
	Ignored bool
}

// A Listing is what is in a working tree and its submodules, by path from its root. Folders end in a slash.
type Listing struct {
	Files   []File
	Ignored []string
	Nested  []string // other repositories
}

// A Lister lists one working tree again and again. It remembers which entries of each folder git does not track,
// and asks git only about those entries. The zero Lister is ready for use.
type Lister struct {
	tracked    tracked
	submodules map[string]*Lister
}

// List lists the tree. It reads only names, so none of the user's filters runs.
func (l *Lister) List(ctx context.Context, t Tree) (Listing, error) { return l.list(ctx, t, 0) }

// ListAround lists the tree once. It may leave out what is not beside one of the paths, or beside a folder above them.
func (t Tree) ListAround(ctx context.Context, paths []string) (Listing, error) {
	var lister Lister
	lister.tracked.only = map[string]bool{"": true}
	for _, path := range paths {
		for end, letter := range path {
			if letter == '/' {
				lister.tracked.only[path[:end+1]] = true
			}
		}
	}
	return lister.List(ctx, t)
}

// listOwn lists a tree without its submodules. It starts again if the index changes meanwhile, because
// a file that is staged between the two questions to git is in neither answer.
func (l *Lister) listOwn(ctx context.Context, t Tree) (Listing, error) {
	for range maxTries {
		index := files.StampOf(t.IndexFile())
		if err := l.tracked.refresh(ctx, t); err != nil {
			return Listing{}, err
		}
		listing, err := t.classify(ctx, l.tracked.untracked(t.Root))
		if err != nil {
			return Listing{}, err
		}
		if files.StampOf(t.IndexFile()) == index {
			listing.Files = slices.Concat(listing.Files, l.tracked.files)
			return listing, nil
		}
	}
	return Listing{}, errIndexChanging
}

func (l *Lister) list(ctx context.Context, t Tree, depth int) (Listing, error) {
	listing, err := l.listOwn(ctx, t)
	if err != nil {
		return Listing{}, err
	}

	earlier := l.submodules
	l.submodules = map[string]*Lister{}
	for _, path := range t.submodules(ctx) {
		prefix := filepath.ToSlash(path) + "/"
		inner := Tree{Root: filepath.Join(t.Root, path), Host: t.Host}
		if depth == maxDepth || files.Resolve(inner.Root) != inner.Root {
			listing.Nested = append(listing.Nested, prefix)
			continue
		}
		lister := earlier[path]
		if lister == nil {
			lister = &Lister{}
		}
		l.submodules[path] = lister
		found, err := lister.list(ctx, inner, depth+1)
		if err != nil {
			listing.Nested = append(listing.Nested, prefix)
		}
		listing.add(prefix, found)
	}
	return listing, ctx.Err()
}

// add adds the listing of the submodule whose folder is prefix.
func (l *Listing) add(prefix string, inner Listing) {
	for _, file := range inner.Files {
		file.Path = prefix + file.Path
		l.Files = append(l.Files, file)
	}
	for _, path := range inner.Ignored {
		l.Ignored = append(l.Ignored, prefix+path)
	}
	for _, path := range inner.Nested {
		l.Nested = append(l.Nested, prefix+path)
	}
}

// classify has git sort untracked files and folders into the files that it would add, and the rest.
func (t Tree) classify(ctx context.Context, names []string) (listing Listing, err error) {
	if len(names) == 0 {
		return listing, nil
	}
	if countFitting(names) < len(names) {
		names = nil // without names, git searches the whole tree
	}
	others := func(options ...string) ([]string, error) {
		command := []string{"ls-files", "-z", "--others", "--exclude-standard"}
		output, err := t.run(ctx, slices.Concat(command, options, []string{"--"}, names)...)
		return records(output), err
	}
	var ignoredErr error
	var both sync.WaitGroup
	both.Go(func() { listing.Ignored, ignoredErr = others("--ignored", "--directory") })
	untracked, err := others()
	both.Wait()
	for _, path := range untracked {
		if strings.HasSuffix(path, "/") {
			listing.Nested = append(listing.Nested, path)
		} else {
			listing.Files = append(listing.Files, File{Path: path})
		}
	}
	return listing, cmp.Or(err, ignoredErr)
}

// countFitting returns how many of the first names fit on one command line.
func countFitting(names []string) int {
	size := 0
	for count, name := range names {
		size += len(name) + len(` ""`)
		if size > maxNames {
			return count
		}
	}
	return len(names)
}

// submodules returns the paths of the submodules that are checked out.
func (t Tree) submodules(ctx context.Context) (paths []string) {
	if !files.Exists(filepath.Join(t.Root, ".gitmodules")) {
		return nil
	}
	settings, _ := t.run(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, record := range records(settings) {
		_, path, _ := strings.Cut(record, "\n")
		path = filepath.Clean(path)
		if filepath.IsLocal(path) && path != "." && files.Exists(filepath.Join(t.Root, path, ".git")) {
			paths = append(paths, path)
		}
	}
	return paths
}
