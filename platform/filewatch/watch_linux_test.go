package filewatch_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skerry/platform/filewatch"
)

type tree struct {
	*testing.T
	*filewatch.Watch
	root string
}

func followedTree(t *testing.T) tree {
	tree := tree{T: t, Watch: new(filewatch.Watch), root: filepath.Join(t.TempDir(), "above", "root")}
	t.Cleanup(tree.Close)
	tree.make()
	tree.Follow(tree.root, []string{".", "a", "a/b"})
	tree.hasLostTrack()
	return tree
}

func (t tree) path(name string) string { return filepath.Join(t.root, name) }

func (t tree) must(errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (t tree) write(name string) { t.must(os.WriteFile(t.path(name), []byte("text"), 0o600)) }

func (t tree) make() {
	t.must(os.MkdirAll(t.path("a/b"), 0o700))
	t.write("a/b/file")
}

// tells checks that both Peek and Take report exactly these names.
func (t tree) tells(names ...string) {
	t.Helper()
	for _, news := range []filewatch.News{t.Peek(), t.Take()} {
		slices.Sort(news.Names)
		if !news.Known || !slices.Equal(news.Names, names) {
			t.Errorf("got %+v, not %q", news, names)
		}
	}
}

// hasLostTrack checks that the watch knows nothing, and that it then follows changes again.
func (t tree) hasLostTrack() {
	t.Helper()
	if t.Peek().Known || t.Take().Known {
		t.Error("it claims to know what has changed")
	}
	t.Take() // the removal of its old watches may be news too
	t.Take()
	t.write("a/b/file")
	t.tells("a/b/file")
}

func TestEachKindOfChangeIsToldAtOnceAndOnlyOnce(t *testing.T) {
	tree := followedTree(t)
	tree.tells()
	tree.must(os.Chmod(tree.path("a/b/file"), 0o700))
	tree.tells("a/b/file")
	tree.write("new")
	tree.tells(".", "new")
	tree.must(os.Rename(tree.path("new"), tree.path("a/moved")))
	tree.tells(".", "a", "a/moved", "new")
	tree.must(os.Remove(tree.path("a/moved")), os.Chmod(tree.path("a/b"), 0o750))
	tree.tells("a", "a/b", "a/moved")
}

func TestAFolderThatIsReplacedIsFollowedAnew(t *testing.T) {
	for name, remove := range map[string]func(tree){
		"moved":          func(t tree) { t.must(os.Rename(t.path("a"), t.path("old"))) },
		"deleted":        func(t tree) { t.must(os.RemoveAll(t.path("a"))) },
		"root deleted":   func(t tree) { t.must(os.RemoveAll(t.root)) },
		"moved above it": func(t tree) { t.must(os.Rename(t.path(".."), t.path("../../elsewhere"))) },
		"deleted while open": func(t tree) {
			open, err := os.Open(t.path("a/b"))
			t.must(err, os.RemoveAll(t.path("a/b")))
			t.Cleanup(func() { _ = open.Close() })
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := followedTree(t)
			remove(tree)
			tree.make()
			tree.hasLostTrack()
		})
	}
}

func TestAFloodInOneTreeLosesNoChangeInAnother(t *testing.T) {
	flooded := followedTree(t)
	other := followedTree(t)
	var pair [2]*os.File
	for n := range pair {
		file, err := os.Create(flooded.path(fmt.Sprint("log", n)))
		flooded.must(err)
		defer file.Close()
		pair[n] = file
	}
	for n := range 20_000 { // in turns, or the kernel would merge the events
		flooded.must(pair[n%2].Chmod(0o600))
	}
	other.write("a/b/file")
	if news := other.Take(); news.Known && !slices.Contains(news.Names, "a/b/file") {
		t.Errorf("got %+v", news)
	}
}

func TestWatchesOfOneFolderAreIndependent(t *testing.T) {
	outer := followedTree(t)
	var inner filewatch.Watch
	inner.Follow(outer.path("a"), []string{".", "b"})
	inner.Take()
	outer.write("a/b/file")
	outer.tells("a/b/file")
	if news := inner.Take(); !slices.Equal(news.Names, []string{"b/file"}) {
		t.Errorf("got %+v", news)
	}
	inner.Close()
	outer.write("a/b/file")
	outer.tells("a/b/file")
}

func TestNothingIsKnownOfAFolderThatCannotBeFollowed(t *testing.T) {
	tree := followedTree(t)
	tree.Follow(tree.root, []string{".", "a", "a/b", "missing"})
	for range 2 { // the first time, nothing is known anyway
		if tree.Take().Known {
			t.Error("it claims to know what has changed")
		}
	}
}
