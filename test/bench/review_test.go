//go:build linux

package bench_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/review"
	"skerry/ui/views/timeline"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

func BenchmarkCheckpointOfFiftyThousandFiles(b *testing.B) {
	box := agenttest.NewBox(b)
	generator := newTextGenerator()
	for n := range 50_000 {
		box.Write(fmt.Sprintf("api/part%d/package%d/file%d.go", n%40, n%2000, n), generator.phrase(300))
	}
	box.Commit("api", ".gitignore", "*.log\n")
	time.Sleep(2 * time.Second)
	box.Git("api", "status") // after which its index is as quick as it gets
	box.StartSkerry("serve")
	agent := box.Actor("claude-code", "s", "api")
	hook := func(event string) time.Duration {
		payload := agenttest.Event("s", event, agent.Base, agenttest.Fields{"prompt": "Work"})
		return timeRun(box, payload, box.Path(".skerry/bin/skerry-hook"), "--agent", "claude-code")
	}
	start := time.Now()
	delays := []time.Duration{hook("UserPromptSubmit"), hook("Stop")}
	id := box.Status().Sessions[0].ID
	agenttest.Eventually(
		b,
		"the first checkpoint is in",
		func() bool { return strings.Contains(box.Succeed("skerry", "changes", id), "moved on") },
	)
	first := time.Since(start)

	var checkpoints, statuses []time.Duration
	for n := range 15 {
		checkpoints = append(checkpoints, hook("UserPromptSubmit"))
		agent.Write(fmt.Sprint("part0/package0/new", n), "new")
		checkpoints = append(checkpoints, hook("Stop"))
		statuses = append(statuses, timeRun(box, "", "git", "-C", "api", "status"))
	}
	box.Succeed("skerry", "restore", id, "--last") // or they were only quick at being late
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(checkpoints)/1000, "ms-checkpoint")
	b.ReportMetric(medianMicros(statuses)/1000, "ms-git-status")
	b.ReportMetric(medianMicros(checkpoints)/medianMicros(statuses), "times-git-status")
	b.ReportMetric(float64(slices.Max(append(delays, checkpoints...)).Milliseconds()), "ms-longest-delay")
	b.ReportMetric(first.Seconds(), "s-first")
}

// opening gives the times from asking a view to show something until its rows are built, and how many objects those are.
func measureOpening(b *testing.B, s *story.Story, open func() (fyne.CanvasObject, *textview.View)) {
	var times []time.Duration
	var objects int
	for _, face := range []widgets.Face{widgets.Body, widgets.Strong, widgets.Code} {
		face.Width("A window that is open has loaded its typefaces.")
	}
	for range 7 {
		start := time.Now()
		content, rows := open()
		s.Window.SetContent(content)
		s.Window.Resize(fyne.NewSize(500, 700))
		for objects = 0; objects < 20; time.Sleep(200 * time.Microsecond) {
			s.CatchUp()
			objects = len(test.WidgetRenderer(rows).Objects())
		}
		times = append(times, time.Since(start))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(times[0].Milliseconds()), "ms-first")
	b.ReportMetric(medianMicros(times)/1000, "ms-median")
	b.ReportMetric(float64(objects), "objects")
}

func BenchmarkTimelineOfTenThousandSteps(b *testing.B) {
	c := agenttest.StartCore(b, agents.All{})
	generator := newTextGenerator()
	for at, n := time.Now().Add(-time.Hour), 0; n < 10_000/8; at, n = at.Add(time.Second), n+1 {
		var events []core.Event
		for _, e := range generator.turn("s", at) {
			events = append(events, core.Event{Kind: e.Kind, Session: "s", At: at, Text: e.Text, Call: e.Call})
		}
		reply := len(events) - 2
		events[reply].Kind = core.TurnDone // which logs its reply
		_, err := c.Hub.Report(events[:reply+1]...)
		agenttest.Must(b, err)
	}
	s := story.Start(b, c, c.Dial())
	measureOpening(b, s, func() (fyne.CanvasObject, *textview.View) {
		view := timeline.New(s.Env, theme.Dark, 20)
		view.Open(c.Hub.Latest().Sessions[0], 0)
		return view.Content, view.Sheet
	})
}

func BenchmarkDiffOfTwentyThousandLines(b *testing.B) {
	c := agenttest.StartCore(b, agents.All{})
	hook := c.Path(".skerry/bin/skerry-hook") // which the core has made a copy of this program
	agenttest.Must(b, errors.Join(os.Remove(hook), os.Symlink(filepath.Join(agenttest.Bin(), "skerry-hook"), hook)))
	var before, after strings.Builder
	for n := range 13_334 { // every other line changes
		fmt.Fprintf(&before, "\tvalue%d := compute(\"text\", %d) // a remark\n", n, n)
		fmt.Fprintf(&after, "\tvalue%d := compute(\"text\", %d) // a remark\n", n, n+n%2)
	}
	c.Commit("api", "big.go", before.String())
	agent := c.Actor("claude-code", "s", "api")
	agent.Prompt("Work")
	agent.Write("big.go", after.String())
	agent.Finish("Done.")
	s := story.Start(b, c, c.Dial())
	measureOpening(b, s, func() (fyne.CanvasObject, *textview.View) {
		pane := review.New(s.Env, theme.Dark, &widgets.Dialogs{})
		pane.Follow(c.Session("s"))
		return pane.Content, pane.Diff
	})
}
