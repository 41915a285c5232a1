package branch

import (
	"slices"
	"testing"
	"time"

	"skerry/core"
)

func TestAQuietPullRequestIsLookedAtEverLessOften(t *testing.T) {
	var p pace
	var pauses []float64
	look := func(times int, checks core.JobState) {
		for range times {
			p = p.after(core.PullRequest{PullSummary: core.PullSummary{Checks: checks}}, time.Time{})
			pauses = append(pauses, p.pause.Minutes())
		}
	}
	look(3, core.JobRunning)
	look(7, core.JobPassed)
	if want := []float64{0.5, 1, 1, 0.5, 1, 2, 4, 8, 10, 10}; !slices.Equal(pauses, want) {
		t.Errorf("the pauses are %v minutes", pauses)
	}
}
