package checkpoint

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core/git"
	"skerry/platform/files"
)

// Limits on what is covered where git names no files: in what it ignores, and in a folder outside git.
const (
	maxSmallFile = 1 << 20
	maxInFolder  = 1000 // entries in one ignored folder, counting those of the folders below it
	maxUnlisted  = 5000 // files in all
)

// These lists name what a package manager, a build or a running program makes, and can make again.
var (
	generatedFolders = strings.Fields(`.angular .build .cache .dart_tool .direnv .gradle .mypy_cache .next .nox .nuxt
		.parcel-cache .pnpm-store .pytest_cache .ruff_cache .stack-work .svelte-kit .terraform .tox .turbo .venv .yarn
		.zig-cache DerivedData Pods __pycache__ _build bin bower_components build coverage deps dist htmlcov
		node_modules obj out site-packages target vendor venv zig-out`)
	generatedEndings = strings.Fields(`.DS_Store .a .class .coverage .dll .dylib .eslintcache .exe .log .o .obj .pid
		.pyc .so .swp .tsbuildinfo`)
	// editorState is what editors rewrite all the time, to remember their windows and tabs.
	editorState = strings.Fields(`/.history/ /.idea/tasks.xml/ /.idea/usage.statistics.xml/ /.idea/workspace.xml/
		/.metals/ /.obsidian/workspace.json/ /.vs/ /xcuserdata/`)
)

func isGenerated(name string) bool {
	folder, file := path.Split(name)
	for part := range strings.SplitSeq(folder, "/") {
		if slices.Contains(generatedFolders, part) {
			return true
		}
	}
	isState := func(part string) bool { return strings.Contains("/"+name+"/", part) }
	return slices.Contains(generatedEndings, path.Ext(file)) || slices.ContainsFunc(editorState, isState)
}

// A walk sorts what git does not list into the small files that are covered, and the rest.
// Names are relative to the project's root, and a folder's name ends in a slash.
type walk struct {
	root    string
	covered []string
	rest    []string // generated or too large
	nested  []string // other repositories
	entries int      // how many have been read
}

// visit sorts a file, or a folder and its contents. It reports whether the walk has stayed within limit entries.
func (w *walk) visit(name string, limit int) bool {
	full := filepath.Join(w.root, name)
	isFolder := name == "" || strings.HasSuffix(name, "/")
	switch {
	case isGenerated(name) || !isFolder && files.StampOf(full).Size > maxSmallFile:
		w.rest = append(w.rest, name)
		return true
	case !isFolder:
		w.covered = append(w.covered, name)
		return true
	case files.Exists(filepath.Join(full, ".git")):
		w.nested = append(w.nested, name)
		return name != ""
	}
	entries := someEntries(full, limit-w.entries+1)
	w.entries += len(entries)
	if w.entries > limit {
		return false
	}
	for _, entry := range entries {
		inner := name + entry.Name()
		if entry.IsDir() {
			inner += "/"
		}
		if !w.visit(inner, limit) {
			return false
		}
	}
	return true
}

// someEntries returns up to most entries of a folder, or none if it cannot be read.
func someEntries(folder string, most int) []os.DirEntry {
	if !files.StampOf(folder).IsFolder() { // opening a pipe would block
		return nil
	}
	open, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer open.Close()
	entries, _ := open.ReadDir(max(most, 1))
	return entries
}

// withSmallIgnored moves the small ignored files of a listing to its Files, so that they are covered.
func withSmallIgnored(root string, listing git.Listing) git.Listing {
	ignored := withoutInner(listing.Ignored)
	// Single files go before folders, since a secret or a setting is most often a single file.
	slices.SortStableFunc(ignored, func(a, b string) int {
		return boolRank(strings.HasSuffix(a, "/")) - boolRank(strings.HasSuffix(b, "/"))
	})
	listing.Ignored = nil
	room := maxUnlisted
	for _, name := range ignored {
		w := walk{root: root}
		if room <= 0 || !w.visit(name, min(room, maxInFolder)) {
			listing.Ignored = append(listing.Ignored, name)
			continue
		}
		room -= len(w.covered)
		for _, covered := range w.covered {
			listing.Files = append(listing.Files, git.File{Path: covered, Ignored: true})
		}
		listing.Ignored = append(listing.Ignored, w.rest...)
		listing.Nested = append(listing.Nested, w.nested...)
	}
	return listing
}

// withoutInner drops the names that are inside a folder which is named too.
func withoutInner(names []string) (outer []string) {
	folder := ""
	for _, name := range slices.Sorted(slices.Values(names)) {
		if folder != "" && strings.HasPrefix(name, folder) {
			continue
		}
		outer = append(outer, name)
		if strings.HasSuffix(name, "/") {
			folder = name
		}
	}
	return outer
}

// listOutsideGit lists the small files of a folder that is not a repository. whole is false if it has too many entries.
func listOutsideGit(root string) (listing git.Listing, whole bool) {
	w := walk{root: root}
	if !w.visit("", maxUnlisted) {
		return listing, false
	}
	for _, name := range w.covered {
		listing.Files = append(listing.Files, git.File{Path: name})
	}
	listing.Ignored = w.rest
	listing.Nested = w.nested
	return listing, true
}
