//go:build linux

package bench_test

import (
	"bytes"
	"fmt"
	"image"
	"sync"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// atDesk returns the desktop of a user who has finished Skerry's setup. Skerry is not started.
func atDesk(b *testing.B) *agenttest.Desktop {
	box := agenttest.NewBox(b)
	box.Write(".skerry/config.toml", "setup_done = true\n")
	return box.StartDesktop()
}

// Ten sessions send ten events a second each. The empty program runs half-way between them.
func BenchmarkHookAtAHundredASecond(b *testing.B) {
	const sessions, rounds = 10, 200
	empty := buildBaseline(b, agenttest.Headless, "empty")
	box := agenttest.NewBox(b)
	for n := range sessions {
		makeProject(box, fmt.Sprint("project", n))
	}
	box.StartSkerry("serve")
	for n := range sessions {
		project := fmt.Sprint("project", n)
		prompt := agenttest.Fields{"cwd": box.Path(project), "prompt": "Go"}
		box.Tell("claude-code", agenttest.Event(project, "UserPromptSubmit", prompt))
	}
	hooks := make([]time.Duration, sessions*rounds)
	empties := make([]time.Duration, sessions*rounds)
	var running sync.WaitGroup
	beat := time.NewTicker(5 * time.Millisecond)
	defer beat.Stop()
	for n := range sessions * rounds {
		event := toolEvent(box, fmt.Sprint("project", n%sessions), n/sessions)
		<-beat.C
		running.Go(func() { hooks[n] = timeHook(box, event) })
		<-beat.C
		running.Go(func() { empties[n] = timeRun(box, event, empty) })
	}
	running.Wait()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMillis(hooks, 0.99), "ms-p99")
	b.ReportMetric(percentileMillis(empties, 0.99), "ms-p99-empty")
}

// timeRedraw measures how long a part of the screen takes to change after an action.
// The function start performs the action, and returns the time to measure from.
func timeRedraw(d *agenttest.Desktop, part image.Rectangle, start func() time.Time) time.Duration {
	before := d.Capture(part).Pix
	began := start()
	for bytes.Equal(before, d.Capture(part).Pix) {
		if time.Since(began) > agenttest.Patience {
			d.T.Fatal("nothing is drawn")
		}
		time.Sleep(500 * time.Microsecond)
	}
	return time.Since(began)
}

func BenchmarkCardAndClick(b *testing.B) {
	d := atDesk(b)
	d.StartSkerry()
	var cards, wholes, clicks []time.Duration
	for range 40 {
		resting := d.Island(restingWidth)
		var hook *agenttest.Process
		var began time.Time
		firstFrame := timeRedraw(d, resting.Inset(10), func() time.Time {
			began = time.Now()
			hook = d.Hook("claude-code", agenttest.Event("api", "PermissionRequest", agenttest.Bash("make all")))
			return began
		})
		cards = append(cards, firstFrame)
		// The card is whole once its left edge differs from the desktop.
		cardEdge := image.Pt(364, 60)
		background := image.Pt(5, 60)
		for d.Pixel(cardEdge) == d.Pixel(background) {
			time.Sleep(time.Millisecond)
		}
		wholes = append(wholes, time.Since(began))
		d.MoveTo(d.Card().Max.Add(agenttest.AllowButton))
		time.Sleep(100 * time.Millisecond)
		clicked := d.StrikeButton()
		hook.WasTold("allow")
		clicks = append(clicks, time.Since(clicked))
		d.MoveTo(image.Pt(20, 700))
		d.Tell("claude-code", agenttest.Event("api", "SessionEnd"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMillis(cards, 0.95), "ms-p95-card")
	b.ReportMetric(percentileMillis(wholes, 0.95), "ms-p95-whole")
	b.ReportMetric(percentileMillis(clicks, 0.95), "ms-p95-click")
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// timeAnswersWhile measures how soon the full window's Quit button reacts to the pointer, as long as busy is true.
func timeAnswersWhile(d *agenttest.Desktop, busy func() bool) (answers []time.Duration) {
	window := d.Frame("Skerry")
	button := window.Min.Add(image.Pt(278, 24)) // the launcher's
	d.Point(button.Add(image.Pt(0, 200)))
	time.Sleep(300 * time.Millisecond)
	around := image.Rectangle{Min: button, Max: button}.Inset(-10)
	for n := 0; busy(); n++ {
		pointer := button.Add(image.Pt(0, 200*(n%2))) // on the button and below it, in turn
		answers = append(answers, timeRedraw(d, around, func() time.Time { return d.Point(pointer) }))
		time.Sleep(300 * time.Millisecond)
	}
	return answers
}
