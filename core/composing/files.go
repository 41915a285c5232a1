package composing

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/git"
	"skerry/platform/files"
)

const (
	mostMatches = 50
	// mostWalked bounds the listing of a folder that is in no repository, which may be the whole home folder.
	mostWalked = 20_000
	// A listing serves for as long as the user types on with pauses shorter than this. Then its memory is freed.
	listingLife = 5 * time.Second
	listingTime = 20 * time.Second
)

// A fileIndex holds the paths in the folder that was searched last.
type fileIndex struct {
	mu     sync.Mutex
	folder string
	paths  []indexedPath
	expiry *time.Timer
}

type indexedPath struct{ path, lower string }

func (c *Composing) projectFiles(ctx context.Context, q core.ProjectFiles) ([]string, error) {
	session, err := core.Ask(ctx, c.Hub, core.FindSession{Session: q.Session})
	if err != nil {
		return nil, err
	}
	inRepository := session.Root != "" && files.Exists(filepath.Join(session.Root, ".git"))
	// A plain folder can hold repositories, whose ignored files no device may learn of.
	if !filepath.IsAbs(session.Cwd) || !inRepository && core.CallerOf(ctx).Elsewhere() {
		return []string{}, nil
	}
	paths, err := c.index.of(session.Cwd, func() ([]string, error) {
		if !inRepository {
			return walk(session.Cwd), nil
		}
		// The next letter cancels this query, and will need the same listing.
		lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), listingTime)
		defer cancel()
		return listRepository(lasting, git.Tree{Root: session.Root, Host: c.Host()}, session.Cwd)
	})
	return bestMatches(paths, q.Typed), err
}

// of returns a folder's paths. It calls list unless it has them already.
func (x *fileIndex) of(folder string, list func() ([]string, error)) ([]indexedPath, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if folder != x.folder {
		listed, err := list()
		if err != nil {
			return nil, err
		}
		x.folder = folder
		x.paths = make([]indexedPath, len(listed))
		for i, path := range listed {
			x.paths[i] = indexedPath{path: path, lower: strings.ToLower(path)}
		}
	}
	if x.expiry != nil {
		x.expiry.Stop()
	}
	x.expiry = time.AfterFunc(listingLife, x.drop)
	return x.paths, nil
}

func (x *fileIndex) drop() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.folder = ""
	x.paths = nil
}

// listRepository returns the paths, from a folder of a working tree, of the files below it that git does not ignore.
func listRepository(ctx context.Context, tree git.Tree, folder string) (paths []string, err error) {
	listing, err := new(git.Lister).List(ctx, tree)
	if err != nil {
		return nil, err
	}
	below, err := filepath.Rel(files.Resolve(tree.Root), files.Resolve(folder))
	if err != nil {
		return nil, err
	}
	prefix := strings.TrimPrefix(filepath.ToSlash(below)+"/", "./")
	for _, file := range listing.Files {
		if path, inside := strings.CutPrefix(file.Path, prefix); inside {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// walk returns the paths of the files below a folder, the nearest first. It passes over hidden folders and packages.
func walk(folder string) (paths []string) {
	root := os.DirFS(folder)
	waiting := []string{"."}
	for seen := 0; len(waiting) > 0 && seen < mostWalked; waiting = waiting[1:] {
		entries, _ := fs.ReadDir(root, waiting[0]) // a folder that cannot be read has nothing to offer
		seen += len(entries)
		for _, entry := range entries {
			path := strings.TrimPrefix(waiting[0]+"/"+entry.Name(), "./")
			switch {
			case !entry.IsDir():
				paths = append(paths, path)
			case !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules":
				waiting = append(waiting, path)
			}
		}
	}
	return paths
}

type match struct {
	path string
	fit  int
}

func betterFirst(a, b match) int {
	if order := cmp.Or(b.fit-a.fit, len(a.path)-len(b.path)); order != 0 {
		return order
	}
	return strings.Compare(a.path, b.path)
}

// bestMatches keeps only the best as it goes, since nearly every path fits the first letter.
func bestMatches(paths []indexedPath, typed string) []string {
	typed = strings.ToLower(typed)
	var best []match
	for _, candidate := range paths {
		found := match{path: candidate.path, fit: fit(candidate.lower, typed)}
		if found.fit == 0 || len(best) == mostMatches && betterFirst(found, best[mostMatches-1]) >= 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, found, betterFirst)
		best = slices.Insert(best, at, found)
		best = best[:min(len(best), mostMatches)]
	}
	matches := make([]string, len(best))
	for i := range best {
		matches[i] = best[i].path
	}
	return matches
}

// fit says how well a path fits what was typed. It is 0 unless the path has the typed letters in their order.
func fit(path, typed string) int {
	rest := path
	for _, letter := range typed {
		at := strings.IndexRune(rest, letter)
		if at < 0 {
			return 0
		}
		rest = rest[at+1:]
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	switch {
	case strings.HasPrefix(name, typed):
		return 4
	case strings.Contains(name, typed):
		return 3
	case strings.Contains(path, typed):
		return 2
	}
	return 1
}
