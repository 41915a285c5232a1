//go:build unix

package checkpoint_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"skerry/test/agenttest"
)

// stageDuringListing has someone stage a file once, just after git has named the files of its index.
func stageDuringListing(t *testing.T, name string) {
	git, err := exec.LookPath("git")
	agenttest.Must(t, err)
	folder := t.TempDir()
	script := fmt.Sprintf(`#!/bin/sh
%[1]s "$@" || exit
case "$*" in *ls-files*--cached*)
	if mkdir %[2]s/staged 2>/dev/null; then %[1]s add %[3]s; fi
esac
`, git, folder, name)
	agenttest.Must(t, os.WriteFile(filepath.Join(folder, "git"), []byte(script), 0o700))
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

func TestAFileThatIsStagedDuringACheckpointComesBack(t *testing.T) {
	stageDuringListing(t, "notes.txt")
	s := inGit(t, "a.txt", "a\n")
	s.Write("api/notes.txt", "never committed\n")
	s.agent.Prompt("Tidy up")
	s.agent.Run("rm notes.txt")
	s.agent.Finish("Done")
	s.lists(s.changed(1), "delete notes.txt")
}
