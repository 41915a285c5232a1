package git

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"skerry/platform/files"
)

const maxDepth = 8

// A File is one that git tracks, or would if it were added. Checkpoints add some that it ignores.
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

// List reads names only, so no filter of the user's runs.
func (t Tree) List(ctx context.Context) (listing Listing, err error) {
	err = t.list(ctx, &listing, "", 0)
	return listing, err
}

func (t Tree) list(ctx context.Context, into *Listing, prefix string, depth int) error {
	var ignored string
	var ignoredErr error
	var both sync.WaitGroup
	both.Go(func() {
		ignored, ignoredErr = t.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	})
	listed, err := t.run(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	if both.Wait(); err != nil {
		return err
	} else if ignoredErr != nil {
		return ignoredErr
	}
	for _, record := range records(listed) {
		if tag, path, _ := strings.Cut(record, " "); strings.HasSuffix(path, "/") {
			into.Nested = append(into.Nested, prefix+path)
		} else {
			into.Files = append(into.Files, File{Path: prefix + path, Tracked: tag != "?"})
		}
	}
	for _, path := range records(ignored) {
		into.Ignored = append(into.Ignored, prefix+path)
	}
	for _, path := range t.submodules(ctx) {
		inner := Tree{Root: filepath.Join(t.Root, path), Host: t.Host}
		if depth == maxDepth || files.Resolve(inner.Root) != inner.Root || inner.list(ctx, into, prefix+path+"/", depth+1) != nil {
			into.Nested = append(into.Nested, prefix+path+"/")
		}
	}
	return ctx.Err()
}

// submodules gives those that are checked out.
func (t Tree) submodules(ctx context.Context) (paths []string) {
	if !files.Exists(filepath.Join(t.Root, ".gitmodules")) {
		return nil
	}
	settings, _ := t.run(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, record := range records(settings) {
		_, path, _ := strings.Cut(record, "\n")
		if path = filepath.Clean(path); filepath.IsLocal(path) && path != "." && files.Exists(filepath.Join(t.Root, path, ".git")) {
			paths = append(paths, path)
		}
	}
	return paths
}
