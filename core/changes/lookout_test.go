package changes_test

import (
	"os"
	"testing"
	"time"

	"skerry/agents/agenttest"
)

// Each save comes after commands that found nothing changed, when a look goes by the system's news.
func TestASaveIsNotHiddenByALaterCommandHoweverItWasMade(t *testing.T) {
	for name, save := range map[string]func(s scene){
		"in place":            func(s scene) { s.Write("api/dir/file", "the user's\n") },
		"through a hard link": func(s scene) { s.Write("other name", "the user's\n") },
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
			s.lists(s.changed(1), "edit dir/file ?user")
		})
	}
}

// idle runs commands that could write anything, and do not, until all stamps have settled.
func idle(s scene) {
	for end := time.Now().Add(50 * time.Millisecond); time.Now().Before(end); {
		s.agent.Run("$(echo true)")
	}
}
