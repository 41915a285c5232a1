package git_test

import (
	"testing"

	"skerry/core/git"
	"skerry/test/agenttest"
)

func TestPatchesThatAreAskedForTogetherAreEachAsAlone(t *testing.T) {
	box := agenttest.NewBox(t)
	const long = "one\ntwo\nthree\nfour\nfive\n"
	box.Commit("api", "plain", "1\n", "größe", "1", "odd\"\n", "1\n", "x b/y", "1\n", "link", "1\n", "binary", "\x00",
		"renamed", long, "gone", "first\n"+long, "mode", "1\n", "folder/inner", "1\n")
	box.Succeed("/bin/sh", "-c", `PATH=/usr/bin:/bin; cd api; printf 'diff --git a/mode b/mode\n' >> plain
		for f in größe odd* "x b/y" binary; do echo 2 >> "$f"; done; ln -sf plain link; chmod +x mode
		git mv renamed moved; echo six >> moved; cp gone copy; git add copy; rm -r gone folder; echo 3 > folder`)
	tree := treeIn(box)
	changes, err := tree.Status(t.Context())
	agenttest.Must(t, err)
	together, err := tree.Patches(t.Context(), changes)
	agenttest.Must(t, err)
	for i, change := range changes {
		alone, err := tree.Patches(t.Context(), []git.Change{change})
		agenttest.Must(t, err)
		if !change.Untracked && (alone[0] == "" || together[i] != alone[0]) {
			t.Errorf("%q has\n%s\nand not\n%s", change.Path, together[i], alone[0])
		}
	}
	if len(changes) != 12 {
		t.Errorf("the changes are %+v", changes)
	}
}
