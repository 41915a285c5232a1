package changes

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/changes/git"
	"skerry/platform/files"
)

// Limits on what is covered where git names no files: in what it ignores, and in a folder outside git.
const (
	maxSmallFile = 1 << 20
	maxInFolder  = 1000 // entries of one ignored folder, with all below it
	maxUnlisted  = 5000 // files in all
	// maxProbed is how many entries of the rest are looked at after a turn, to name what has changed.
	maxProbed = 20_000
)

// What a package manager, a build or a running program makes, and can make again.
var (
	generatedFolders = strings.Fields(`.angular .build .cache .dart_tool .direnv .gradle .mypy_cache .next .nox .nuxt
		.parcel-cache .pnpm-store .pytest_cache .ruff_cache .stack-work .svelte-kit .terraform .tox .turbo .venv .yarn
		.zig-cache DerivedData Pods __pycache__ _build bin bower_components build coverage deps dist htmlcov node_modules
		obj out site-packages target vendor venv zig-out`)
	generatedEndings = strings.Fields(`.DS_Store .a .class .coverage .dll .dylib .eslintcache .exe .log .o .obj .pid .pyc
		.so .swp .tsbuildinfo`)
)

func isGenerated(name string) bool {
	folder, file := path.Split(name)
	for part := range strings.SplitSeq(folder, "/") {
		if slices.Contains(generatedFolders, part) {
			return true
		}
	}
	return slices.Contains(generatedEndings, path.Ext(file))
}

// A walk sorts what git does not list into the small files that are covered, and the rest.
// Names are from the project's root, and a folder's ends in a slash.
type walk struct {
	root                  string
	covered, rest, nested []string
	entries               int
}

// visit reports whether the walk has stayed within its number of entries.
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

func someEntries(folder string, most int) []os.DirEntry {
	if !files.StampOf(folder).IsFolder() { // opening a pipe would wait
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

// withSmallIgnored moves the small ignored files of a listing among those that are covered.
func withSmallIgnored(root string, listing git.Listing) git.Listing {
	ignored := withoutInner(listing.Ignored)
	// Single files go first, since a secret or a setting is most often one.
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

// listOutsideGit gives the small files of a folder that is no repository, unless it has too many.
func listOutsideGit(root string) (listing git.Listing, whole bool) {
	w := walk{root: root}
	if !w.visit("", maxUnlisted) {
		return listing, false
	}
	for _, name := range w.covered {
		listing.Files = append(listing.Files, git.File{Path: name})
	}
	listing.Ignored, listing.Nested = w.rest, w.nested
	return listing, true
}

// changedSince reports whether a file, or anything near the top of a folder, has changed after a time.
func changedSince(path string, since time.Time, entries int) bool {
	for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
		stamp := files.StampOf(queue[0])
		if stamp == (files.Stamp{}) || stamp.Changed >= since.UnixNano() {
			return true
		}
		if entries <= 0 || !stamp.IsFolder() {
			continue
		}
		for _, entry := range someEntries(queue[0], entries) {
			entries--
			if entry.Name() != ".git" {
				queue = append(queue, filepath.Join(queue[0], entry.Name()))
			}
		}
	}
	return false
}

// nameUnkept notes in a turn that has ended what it changed of all that is not covered. No agent waits for this.
func (p *project) nameUnkept(t *turn, uncovered map[string]bool, since time.Time) error {
	known := len(t.Unkept)
	for name := range uncovered {
		full := p.full(name)
		if isAccountedFor(t, full) || slices.Contains(t.Unkept, shown(name)) || len(t.Unkept) >= maxNamed {
			continue
		}
		if changedSince(full, since, maxProbed/len(uncovered)) {
			t.Unkept = append(t.Unkept, shown(name))
		}
	}
	if len(t.Unkept) == known || t.ID == 0 {
		return nil
	}
	defer p.keeper.revised(t.Session)
	return p.keeper.store(&t.Turn, nil)
}

// isAccountedFor reports whether what happens at a path that is not covered is listed after all, or is not the turn's.
func isAccountedFor(t *turn, path string) bool {
	if t.changes[path] != nil || withinAny(path, t.own) {
		return true
	}
	if !files.StampOf(filepath.Join(path, ".git")).IsRegular() {
		return false
	}
	// It is a worktree. Unless a subagent has run commands there, it is in the checkpoints of whoever works in it.
	_, entered := t.Heads[path]
	for folder := range t.workedIn {
		if !entered && files.Within(folder, path) {
			return false
		}
	}
	return true
}

// markCopies looks among the files that a turn has made for copies of ignored ones.
// A copy is as private as its original, and may be all that is left of one that was too large to be kept.
func (p *project) markCopies(t *turn) {
	private := map[[32]byte]bool{}
	for _, f := range p.known {
		if f.ignored {
			private[f.Hash] = true
		}
	}
	for _, c := range t.changes {
		if c.Ignored {
			private[c.Before.Hash] = true
		}
	}
	lostSizes := map[int64]bool{}
	for name, size := range t.large {
		if files.StampOf(p.full(name)).Size != size {
			lostSizes[size] = true
		}
	}
	for path, c := range t.changes {
		if c.Before.HasContent() || c.After.Size == 0 {
			continue
		}
		c.Ignored = c.Ignored || private[c.After.Hash] || lostSizes[c.After.Size]
		if lostSizes[c.After.Size] {
			t.doubts[path] = core.MovedIn
		}
	}
}

// largeFiles gives the sizes of the files that only their size keeps from being covered.
func (p *project) largeFiles() map[string]int64 {
	sizes := map[string]int64{}
	for name := range p.seen.uncovered {
		if !strings.HasSuffix(name, "/") && !isGenerated(name) {
			sizes[name] = files.StampOf(p.full(name)).Size
		}
	}
	return sizes
}
