//go:build linux

package bench_test

import (
	"bytes"
	"image"
	"slices"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// inTerminal launches a script, and shows its terminal in the full window with the keyboard in it.
func inTerminal(b *testing.B, script string) (*agenttest.Desktop, *agenttest.Process) {
	desktop := agenttest.NewBox(b).StartDesktop()
	desktop.Script("tool", script)
	desktop.Write(".skerry/config.toml", "setup_done = true\n[programs]\ntool = \"tool\"\n")
	skerry := desktop.StartSkerry()
	desktop.Launch("tool")
	desktop.Succeed("skerry")
	desktop.Window("Skerry")
	desktop.Succeed("xdotool", "sleep", "1", "key", "ctrl+j", "sleep", "2")
	return desktop, skerry
}

// timeKey returns the time from the press of a key until a part of the window changes.
func timeKey(desktop *agenttest.Desktop, part image.Rectangle, key string) time.Duration {
	part = part.Add(desktop.Frame("Skerry").Min)
	before := desktop.Capture(part).Pix
	start := desktop.Strike(key)
	for bytes.Equal(before, desktop.Capture(part).Pix) {
		time.Sleep(time.Millisecond)
		if time.Since(start) > agenttest.Patience {
			desktop.T.Fatal("nothing has changed")
		}
	}
	return time.Since(start)
}

// timeEchoes types some keys, and returns the sorted times until each showed in the terminal's first rows.
func timeEchoes(desktop *agenttest.Desktop, keys int) []time.Duration {
	var times []time.Duration
	for n := range keys {
		time.Sleep(time.Duration(120+n%17) * time.Millisecond) // out of step with the frames
		times = append(times, timeKey(desktop, image.Rect(302, 104, 1100, 154), "x"))
	}
	slices.Sort(times)
	return times
}

func BenchmarkKeyEcho(b *testing.B) {
	desktop, _ := inTerminal(b, "cat")
	times := timeEchoes(desktop, 100)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(times)/1000, "ms-median")
	b.ReportMetric(millis(times[94]), "ms-p95")
}

func BenchmarkFiftyMegabytesOfOutput(b *testing.B) {
	desktop, skerry := inTerminal(b, `read go; /usr/bin/base64 /dev/urandom | head -c 52428800; touch "$HOME/done"; cat`)
	before := memoryMB(b, skerry, "VmHWM")
	start := desktop.Strike("Return")
	var answers []time.Duration
	// The launcher's button lights up under the pointer, and goes dark when the pointer leaves.
	button := image.Rect(270, 14, 275, 19).Add(desktop.Frame("Skerry").Min)
	for !desktop.Has("done") {
		was := desktop.Pixel(button.Min)
		at := button.Min.Add(image.Pt(-200*(len(answers)%2), 0)) // on the button and beside it, in turn
		desktop.MoveTo(at)
		asked := time.Now()
		for desktop.Pixel(button.Min) == was && time.Since(asked) < agenttest.Patience {
			time.Sleep(2 * time.Millisecond)
		}
		answers = append(answers, time.Since(asked))
		time.Sleep(100 * time.Millisecond)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(start).Seconds(), "s")
	b.ReportMetric(float64(slices.Max(answers).Milliseconds()), "ms-slowest-answer")
	b.ReportMetric(memoryMB(b, skerry, "VmHWM")-before, "MB-more-at-peak")
}

// coreShare returns the percentage of a core that a process uses, after giving it a second to settle.
func coreShare(b *testing.B, p *agenttest.Process, length time.Duration) float64 {
	time.Sleep(time.Second)
	start := time.Now()
	before := cpuTime(b, p)
	time.Sleep(length)
	return 100 * (cpuTime(b, p) - before).Seconds() / time.Since(start).Seconds()
}

// framesASecond counts how often the start of the terminal's last rows changes on screen.
func framesASecond(desktop *agenttest.Desktop) float64 {
	const length = 2 * time.Second
	part := image.Rect(308, 560, 372, 650).Add(desktop.Frame("Skerry").Min)
	var frames float64
	before := desktop.Capture(part).Pix
	start := time.Now()
	for time.Since(start) < length {
		now := desktop.Capture(part).Pix
		if !bytes.Equal(before, now) {
			frames++
		}
		before = now
		time.Sleep(4 * time.Millisecond)
	}
	if frames == 0 {
		desktop.T.Fatal("the terminal stands still")
	}
	return frames / length.Seconds()
}

func BenchmarkBusyTerminalOutOfSight(b *testing.B) {
	desktop, skerry := inTerminal(b, `while :; do echo $((n+=1)); sleep 0.02; done`)
	desktop.Succeed("skerry", "config", "set", "island", "hidden")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(coreShare(b, skerry, 8*time.Second), "%core-shown")
	b.ReportMetric(framesASecond(desktop), "frames/s")
	desktop.Succeed("xdotool", "key", "ctrl+3") // a page with no caret that blinks
	b.ReportMetric(coreShare(b, skerry, 4*time.Second), "%core-hidden")
}

// Each kind of output comes 50 times a second. Keys are typed while it flows.
func BenchmarkBusyTerminalByOutput(b *testing.B) {
	busy := buildBaseline(b, agenttest.Headless, "busy")
	for _, kind := range []string{"logs", "wide", "spinner", "fullscreen"} {
		b.Run(kind, func(b *testing.B) {
			desktop, skerry := inTerminal(b, "exec "+busy+" "+kind)
			desktop.Succeed("skerry", "config", "set", "island", "hidden")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(coreShare(b, skerry, 4*time.Second), "%core")
			b.ReportMetric(framesASecond(desktop), "frames/s")
			b.ReportMetric(medianMicros(timeEchoes(desktop, 21))/1000, "ms-echo")
		})
	}
}
