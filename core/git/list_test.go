package git_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core/adapter"
	"skerry/core/git"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

func treeIn(box *agenttest.Box) git.Tree {
	onlyPath := func(name string) string { return map[string]string{"PATH": os.Getenv("PATH")}[name] }
	return git.Tree{Root: box.Path("api"), Host: adapter.Host{UserHome: box.Home, Getenv: onlyPath}}
}

// listedByGit has git look through the whole tree itself.
func listedByGit(box *agenttest.Box) (rows []string) {
	for kind, options := range map[string]string{
		"tracked": "--cached", "other": "--others", "ignored": "--others --ignored --directory",
	} {
		output := box.Git("api", strings.Fields("ls-files -z --exclude-standard "+options)...)
		for _, path := range strings.FieldsFunc(output, func(r rune) bool { return r == 0 }) {
			rows = append(rows, kind+" "+path)
		}
	}
	slices.Sort(rows)
	return rows
}

func rowsOf(listing git.Listing) (rows []string) {
	for _, file := range listing.Files {
		kind := "other "
		if file.Tracked {
			kind = "tracked "
		}
		rows = append(rows, kind+file.Path)
	}
	for _, path := range listing.Nested {
		rows = append(rows, "other "+path)
	}
	for _, path := range listing.Ignored {
		rows = append(rows, "ignored "+path)
	}
	slices.Sort(rows)
	return rows
}

func TestAListerThatRemembersListsWhatGitFindsAfresh(t *testing.T) {
	for round := range soak.Rounds(1, 25) {
		t.Run(fmt.Sprint("round ", round), func(t *testing.T) { listThroughChanges(t, soak.Random(round)) })
	}
}

func listThroughChanges(t *testing.T, random *rand.Rand) {
	const steps = 24
	box := agenttest.NewBox(t)
	box.Commit("api", ".gitignore", "*.log\nout/\n", "a/a.txt", "", "a/b/a", "", "a.b/a", "", "b/a", "")
	somePath := func() string {
		names := []string{"a", "a", "b", "b", "a.b", "out", "x.log", "[a]*", "é\n"}
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = names[random.IntN(len(names))]
		}
		return strings.Join(parts, "/")
	}
	scripts := []string{
		`mkdir -p "$(dirname "$1")"; touch "$1"`, `mkdir -p "$1"; touch "$1/new" "$1/new.log"`, `mkdir -p "$1"`,
		`rm -r "$1"`, `mv "$1" "$2"`, `rm -r "$1"; ln -s "$HOME/api/b" "$1"`, `git add -f "$1"`, `git add -A`,
		`git rm -r --cached "$1"`, `echo "$1" >> .git/info/exclude`, `git init "$1"`,
	}
	var lister git.Lister
	for step := range steps {
		for range 4 {
			script := scripts[random.IntN(len(scripts))]
			box.Run("/bin/sh", "-c", "PATH=/usr/bin:/bin; cd api; "+script, "sh", somePath(), somePath())
		}
		if step%2 == 0 {
			time.Sleep(25 * time.Millisecond) // only a stamp of this age is remembered
		}
		listing, err := lister.List(t.Context(), treeIn(box))
		agenttest.Must(t, err)
		if got, want := rowsOf(listing), listedByGit(box); !slices.Equal(got, want) {
			t.Fatalf("after step %d it lists\n%q, not\n%q", step, got, want)
		}
		if len(listing.Ignored) > 0 {
			ignored := listing.Ignored[random.IntN(len(listing.Ignored))]
			near, err := treeIn(box).ListAround(t.Context(), []string{ignored})
			if err != nil || !slices.Contains(near.Ignored, ignored) {
				t.Fatalf("after step %d, %q is not in %q: %v", step, ignored, near.Ignored, err)
			}
		}
	}
}

func TestMoreNewFilesThanACommandLineHoldsAreAllListed(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Commit("api", ".gitignore", "*7\n")
	for n := range 200 {
		box.Write(fmt.Sprintf("api/%0200d", n), "")
	}
	listing, err := new(git.Lister).List(t.Context(), treeIn(box))
	if err != nil || len(listing.Files) != 181 || len(listing.Ignored) != 20 {
		t.Errorf("it lists %d and ignores %d: %v", len(listing.Files), len(listing.Ignored), err)
	}
}
