//go:build linux

package bench_test

import (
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
	box.Git("api", "status") // this refreshes git's index, so later calls are as quick as they get
	box.StartSkerry("serve")
	agent := box.Actor("claude-code", "s", "api")
	hook := func(event string) time.Duration {
		payload := agenttest.Event("s", event, agent.Base, agenttest.Fields{"prompt": "Work"})
		return timeHook(box, payload)
	}
	start := time.Now()
	delays := []time.Duration{hook("UserPromptSubmit"), hook("Stop")}
	id := box.Status().Sessions[0].ID
	agenttest.Eventually(b, "the first checkpoint is in", func() bool {
		return strings.Contains(box.Succeed("skerry", "changes", id), "moved on")
	})
	first := time.Since(start)

	var checkpoints, statuses []time.Duration
	for n := range 15 {
		checkpoints = append(checkpoints, hook("UserPromptSubmit"))
		agent.Write(fmt.Sprint("part0/package0/new", n), "new")
		checkpoints = append(checkpoints, hook("Stop"))
		statuses = append(statuses, timeRun(box, "", "git", "-C", "api", "status"))
	}
	box.Succeed("skerry", "restore", id, "--last") // if this fails, the hooks were quick only because they did not wait
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(checkpoints)/1000, "ms-checkpoint")
	b.ReportMetric(medianMicros(statuses)/1000, "ms-git-status")
	b.ReportMetric(medianMicros(checkpoints)/medianMicros(statuses), "times-git-status")
	b.ReportMetric(float64(slices.Max(append(delays, checkpoints...)).Milliseconds()), "ms-longest-delay")
	b.ReportMetric(first.Seconds(), "s-first")
}

// measureOpening reports the time from asking a view to show something until its rows are built,
// and the number of objects in those rows.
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
		objects = 0
		for objects < 20 {
			s.CatchUp()
			objects = len(test.WidgetRenderer(rows).Objects())
			time.Sleep(200 * time.Microsecond)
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
	const stepsInTurn = 8
	start := time.Now().Add(-time.Hour)
	for n := range 10_000 / stepsInTurn {
		at := start.Add(time.Duration(n) * time.Second)
		var events []core.Event
		for _, e := range generator.turn("s", at) {
			events = append(events, core.Event{Kind: e.Kind, Session: "s", At: at, Text: e.Text, Call: e.Call})
		}
		reply := len(events) - 2
		events[reply].Kind = core.TurnDone // the hub logs the text of a turn's end as its reply
		_, err := c.Hub.Report(events[:reply+1]...)
		agenttest.Must(b, err)
	}
	s := story.Start(b, c, c.Dial())
	measureOpening(b, s, func() (fyne.CanvasObject, *textview.View) {
		view := timeline.New(s.Env, theme.Dark, 20)
		view.Open(c.Hub.Latest().Sessions[0], 0, "")
		return view.Content, view.Text
	})
}

// makeBigDiff plays a session named native, whose one turn leaves a diff of 20,000 lines in the folder "api".
func makeBigDiff(box *agenttest.Box, native string) {
	var before, after strings.Builder
	for n := range 13_334 { // every other line changes
		fmt.Fprintf(&before, "\tvalue%d := compute(\"text\", %d) // a remark\n", n, n)
		fmt.Fprintf(&after, "\tvalue%d := compute(\"text\", %d) // a remark\n", n, n+n%2)
	}
	box.Commit("api", "big.go", before.String())
	agent := box.Actor("claude-code", native, "api")
	agent.Prompt("Work")
	agent.Write("big.go", after.String())
	agent.Finish("Done.")
}

// makeWideDiff is [makeBigDiff] with the 20,000 lines spread over 400 files.
func makeWideDiff(box *agenttest.Box, native string) {
	for file := range 400 {
		var text strings.Builder
		for n := range 50 { // every other line changes, which is 25 lines removed and 25 added
			fmt.Fprintf(&text, "\tvalue%d := compute(\"text%d\", %d) // a remark\n", n, n%2, file)
		}
		box.Write(fmt.Sprintf("api/part%d/file%d.go", file%20, file), text.String())
	}
	box.Commit("api", ".gitignore", "*.log\n")
	box.Actor("claude-code", native, "api").Turn("sed -i s/text1/changed/ part*/*.go")
}

func BenchmarkDiffOfTwentyThousandLines(b *testing.B) { measureDiff(b, makeBigDiff) }

func BenchmarkDiffOfFourHundredFiles(b *testing.B) { measureDiff(b, makeWideDiff) }

func measureDiff(b *testing.B, play func(box *agenttest.Box, native string)) {
	c := agenttest.StartCore(b, agents.All{})
	// The core has installed this test binary as the hook, so the real hook is put in its place.
	hook := c.Path(".skerry/bin/skerry-hook")
	agenttest.Must(b, os.Remove(hook))
	agenttest.Must(b, os.Symlink(filepath.Join(agenttest.Bin(), "skerry-hook"), hook))
	play(c.Box, "s")
	s := story.Start(b, c, c.Dial())
	measureOpening(b, s, func() (fyne.CanvasObject, *textview.View) {
		pane := review.New(s.Env, theme.Dark, &widgets.Dialogs{})
		pane.Follow(c.Session("s"))
		return pane.Content, pane.Diff
	})
}
