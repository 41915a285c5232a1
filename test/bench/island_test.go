//go:build linux

package bench_test

import (
	"image"
	"testing"
	"time"

	"skerry/core"
	"skerry/platform/paths"
	"skerry/test/agenttest"
)

const previewWidth = 520

// The load is that of [BenchmarkSustainedLoad]. The island shows cards during its first half, and then the preview.
func BenchmarkIslandUnderLoad(b *testing.B) {
	d := atDesk(b)
	d.Commit("template", "main.go", "package main\n")
	for n := range loadSessions {
		agenttest.Must(b, copyRepository(d.Path("template"), d.Path(loadSession(n))))
	}
	d.StartSkerry()
	client := d.Dial()
	d.Tell("claude-code", agenttest.Event("api", "UserPromptSubmit"))
	quiet := timeCard(d, client)
	promptAll(b, d.Box)
	events := hookSteps(d.Box)

	var took time.Duration
	done := make(chan struct{})
	go func() {
		defer close(done)
		took = sendAtRate(b, paths.Home(d.Path(".skerry")).Socket(), events)
	}()
	var cards, rows []time.Duration
	half := time.Now().Add(loadSeconds * time.Second / 2)
	for time.Now().Before(half) {
		cards = append(cards, timeCard(d, client))
	}
	d.MoveTo(d.Island(glanceWidth).Min.Add(image.Pt(100, 16)))
	preview := d.Island(previewWidth)
	// A row lights up under the pointer. This point is in the row's left margin, which has no text.
	row := image.Pt(preview.Min.X+14, preview.Max.Y-100)
	margin := image.Rectangle{Min: row, Max: row}.Inset(-2)
	for n := 0; n == 0 || !isClosed(done); n++ {
		pointer := row.Add(image.Pt(100, 60*(n%2))) // on the row and below it, in turn
		rows = append(rows, timeRedraw(d, margin, func() time.Time { return d.Point(pointer) }))
		time.Sleep(300 * time.Millisecond)
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(events))/took.Seconds(), "events/s")
	b.ReportMetric(percentileMillis(cards, 1), "ms-slowest-card")
	b.ReportMetric(percentileMillis(rows, 1), "ms-slowest-row")
	b.ReportMetric(millis(quiet), "ms-card-unloaded")
}

// timeCard returns the time from a hook's start until its card's first frame, in which the glance's puffin disappears.
func timeCard(d *agenttest.Desktop, client core.Client) time.Duration {
	puffin := image.Rect(12, 7, 34, 29).Add(d.Island(glanceWidth).Min)
	var hook *agenttest.Process
	took := timeRedraw(d, puffin, func() time.Time {
		began := time.Now()
		hook = d.Hook("claude-code", agenttest.Event("api", "PermissionRequest", agenttest.Bash("make")))
		return began
	})
	asking := agenttest.Sees(d.T, client, "it asks", func(s *core.Snapshot) bool { return len(s.Requests) == 1 })
	agenttest.Must(d.T, core.Do(d.T.Context(), client, core.Allow{Request: asking.Requests[0].ID}))
	hook.WasTold("allow")
	return took
}
