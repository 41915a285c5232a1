package checkpoint_test

import (
	"os"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

// Each save comes after commands that found nothing changed, so the next quick sweep relies on the watcher.
func TestASaveIsNotHiddenByALaterCommandHoweverItWasMade(t *testing.T) {
	for name, save := range map[string]func(s scene){
		"in place":            func(s scene) { s.Write("api/dir/file", "the user's\n") },
		"through a hard link": func(s scene) { s.Write("other name", "the user's\n") },
		"by a rename": func(s scene) {
			s.Write("saved", "the user's\n")
			agenttest.Must(s.T, os.Rename(s.Path("saved"), s.Path("api/dir/file")))
		},
		"in a folder that had gone": func(s scene) {
			agenttest.Must(s.T, os.RemoveAll(s.Path("api/dir")))
			s.agent.Finish("Done.")
			s.agent.Prompt("Go on")
			idle(s)
			s.Write("api/dir/file", "the user's\n")
		},
		"in a folder that was replaced": func(s scene) {
			s.Succeed("/bin/sh", "-c", "PATH=/usr/bin:/bin; cp -a api/dir copy; rm -r api/dir; mv copy api/dir")
			idle(s)
			s.Write("api/dir/file", "the user's\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := inGit(t, "dir/file", "committed\n")
			if name == "through a hard link" {
				agenttest.Must(t, os.Link(s.Path("api/dir/file"), s.Path("other name")))
			}
			s.agent.Prompt("Work")
			idle(s)
			save(s)
			s.agent.Run("echo more >> dir/file")
			s.agent.Finish("Done.")
			last := s.changed(len(s.changed(0).Turns))
			if len(last.Files) != 1 || last.Files[0].Doubt != core.MaybeUser {
				t.Errorf("the changes are %+v", last.Files)
			}
		})
	}
}

func TestASaveThatTheSystemDoesNotTellOfIsStillFoundAndMarked(t *testing.T) {
	s := inGit(t, "file", "committed\n")
	s.agent.Prompt("Work")
	idle(s)
	agenttest.Must(t, os.Link(s.Path("api/file"), s.Path("other name")))
	s.Write("other name", "the user's\n")
	idle(s)
	s.agent.Run("$(echo touch) new") // this also changes the folder's stamp
	s.agent.Finish("Done.")
	s.lists(s.changed(1), "edit file ?user, create new")
}

// idle runs commands that could write anything but write nothing, until all stamps have settled.
func idle(s scene) {
	for end := time.Now().Add(50 * time.Millisecond); time.Now().Before(end); {
		s.agent.Run("$(echo true)")
	}
}
