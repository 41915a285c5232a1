//go:build linux

package bench_test

import (
	"slices"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// These are the island's widths at rest, and while it shows a glance at working sessions.
const (
	restingWidth = 44
	glanceWidth  = 340
)

// compareCPU samples Skerry and an empty Fyne window over the same stretch of time.
// It calls tick ten times a second, and expects the island to have this width meanwhile.
func compareCPU(b *testing.B, d *agenttest.Desktop, width int, tick func(n int)) {
	empty := d.Start(d.Command(buildBaseline(b, agenttest.WithWindows, "emptywindow")))
	d.Window("Empty")
	skerry := d.StartSkerry()
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	ticks := 0
	play := func(length time.Duration) {
		end := time.Now().Add(length)
		for now := range ticker.C {
			if !now.Before(end) {
				return
			}
			tick(ticks)
			ticks++
		}
	}
	play(settleTime)
	d.Island(width)

	start := time.Now()
	skerryBefore := cpuTime(b, skerry)
	emptyBefore := cpuTime(b, empty)
	play(sampleTime)
	share := func(used time.Duration) float64 { return 100 * used.Seconds() / time.Since(start).Seconds() }
	ours := share(cpuTime(b, skerry) - skerryBefore)
	theirs := share(cpuTime(b, empty) - emptyBefore)
	d.Island(width)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "%core-skerry")
	b.ReportMetric(theirs, "%core-empty")
	b.ReportMetric(ours/theirs, "times-empty")
}

func BenchmarkIdle(b *testing.B) { compareCPU(b, atDesk(b), restingWidth, func(int) {}) }

// Each session sends an event a second, and adds it to its transcript.
func BenchmarkTenSessionsWorking(b *testing.B) {
	const sessions = 10
	d := atDesk(b)
	for n := range sessions {
		makeProject(d.Box, loadSession(n))
	}
	transcripts := newTranscripts(d.Box, sessions)
	compareCPU(b, d, glanceWidth, func(n int) {
		step := transcripts[n%sessions].step(n / sessions)
		d.Tell("claude-code", string(step.event))
		agenttest.Must(b, step.write())
	})
	awaitFollowed(b, d.Box, transcripts)
	d.UntilStates(slices.Repeat([]string{"working"}, sessions)...)
}
