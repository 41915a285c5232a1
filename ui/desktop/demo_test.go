//go:build linux && cgo

package desktop_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// startDemo starts the demo, points later commands at it, and returns the folder that it has in place of a home.
func startDemo(d *agenttest.Desktop) string {
	demo := d.Start(d.Command("skerry", "demo"))
	d.Island(560)
	_, home, _ := strings.Cut(strings.TrimSpace(demo.Output()), "SKERRY_HOME=")
	d.Env = append(d.Env, "SKERRY_HOME="+home)
	agenttest.Eventually(d.T, "six sessions ask", func() bool { return len(d.Status().Requests) == 6 })
	return filepath.Dir(home)
}

func TestTheDemoIsABusyDayThatBeginsWithAFriendlyCard(t *testing.T) {
	t.Parallel()
	d := agenttest.NewBox(t).StartDesktop()
	startDemo(d)
	want := map[string]int{"waiting": 6, "failed": 1, "working": 4, "done": 6, "idle": 3, "ended": 3}
	agenttest.Eventually(t, "the day is complete", func() bool {
		got := map[string]int{}
		for _, session := range d.Status().Sessions {
			got[session.State]++
		}
		return maps.Equal(got, want)
	})
	first := d.Status().Requests[0]
	d.Press(agenttest.AllowButton)
	agenttest.Eventually(t, "the first card is answered", func() bool { return len(d.Status().Requests) == 5 })
	if len(first.Risks) > 0 || d.Status().Requests[0].ID == first.ID {
		t.Errorf("the first card was not that of the oldest request, or that was risky: %+v", first)
	}
}

func TestTheDemosLauncherStartsOnlyScriptsAndOnlyInItsOwnProjects(t *testing.T) {
	t.Parallel()
	d := agenttest.NewBox(t).StartDesktop()
	d.Script("claude", `touch "$HOME/ran"`)
	d.Write("real/README.md", "")
	d.Git("real", "init")
	dir := startDemo(d)
	outside := d.Run("skerry", "start", "claude-code", "--in", d.Path("real"), "--worktree", "--", "Try it")
	if !strings.Contains(outside.Err, "only in its own projects") {
		t.Errorf("a start in a real project gave %+v", outside)
	}
	for _, agent := range []string{"claude-code", "opencode"} {
		project := filepath.Join(dir, "src", "billing")
		id := strings.TrimSpace(d.Succeed("skerry", "start", agent, "--in", project, "--worktree", "--", "Try "+agent))
		folder := allowNextOf(d, id)
		d.Succeed("skerry", "send", id, "--", "Once more")
		allowNextOf(d, id)
		if notes, _ := os.ReadDir(filepath.Join(folder, "notes")); len(notes) != 2 || !strings.HasPrefix(folder, dir) {
			t.Errorf("%s wrote %d notes in %s", agent, len(notes), folder)
		}
	}
	if d.Has("ran") {
		t.Error("the real agent was run")
	}
}

// allowNextOf allows a session's next request, waits for the end of its turn, and returns its folder.
func allowNextOf(d *agenttest.Desktop, id string) (folder string) {
	d.T.Helper()
	agenttest.Eventually(d.T, "the session asks", func() bool {
		for _, request := range d.Status().Requests {
			if request.Session == id {
				d.Succeed("skerry", "allow", request.ID)
				return true
			}
		}
		return false
	})
	agenttest.Eventually(d.T, "the session is done", func() bool {
		for _, session := range d.Status().Sessions {
			if session.ID == id {
				folder = session.Cwd
				return session.State == "done"
			}
		}
		return false
	})
	return folder
}
