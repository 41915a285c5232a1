//go:build linux

package bench_test

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"skerry/core"
	"skerry/test/agenttest"
)

// memoryMB returns the amount on a line of a process's status in /proc, such as VmRSS.
func memoryMB(b *testing.B, p *agenttest.Process, line string) (amount float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
	agenttest.Must(b, err)
	_, after, _ := strings.Cut(string(status), line+":")
	_, err = fmt.Sscan(after, &amount)
	agenttest.Must(b, err)
	return amount / 1024
}

// evict takes a program out of the file cache, as a reboot does.
// A program that has just been written is cached, and mapped, in much larger pieces.
func evict(b *testing.B, program string) {
	file, err := os.Open(program)
	agenttest.Must(b, err)
	defer file.Close()
	agenttest.Must(b, errors.Join(file.Sync(), unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)))
}

// startFiftySessions starts Skerry, and has fifty sessions in ten repositories each start a turn of twenty steps.
func startFiftySessions(b *testing.B, box *agenttest.Box, args ...string) *agenttest.Process {
	const sessions, projects, steps = 50, 10, 20
	for n := range projects {
		makeProject(box, fmt.Sprint("project", n))
	}
	evict(b, filepath.Join(agenttest.Bin(), "skerry"))
	skerry := box.StartSkerry(args...)
	tellAll := func(event string, more agenttest.Fields) {
		for n := range sessions {
			folder := agenttest.Fields{"cwd": box.Path(fmt.Sprint("project", n%projects))}
			box.Tell("claude-code", agenttest.Event(fmt.Sprint("s", n), event, folder, more))
		}
	}
	tellAll("UserPromptSubmit", agenttest.Fields{"prompt": "Go on"})
	for call := range steps / 2 {
		command := agenttest.Bash("go test ./...")
		command["tool_use_id"] = fmt.Sprint("call", call)
		tellAll("PreToolUse", command)
		tellAll("PostToolUse", command)
	}
	time.Sleep(settleTime)
	box.UntilStates(slices.Repeat([]string{"working"}, sessions)...)
	return skerry
}

// The app is measured with its island alone, then after an emoji there, and then with the full window open.
func BenchmarkMemoryWithFiftySessions(b *testing.B) {
	d := atDesk(b)
	window := buildBaseline(b, agenttest.WithWindows, "emptywindow")
	evict(b, window)
	empty := d.Start(d.Command(window))
	b.ReportMetric(0, "ns/op")
	report := func(name string, p *agenttest.Process) {
		b.ReportMetric(memoryMB(b, p, "VmRSS"), "MB-"+name)
		b.ReportMetric(memoryMB(b, p, "RssAnon"), "MB-own-"+name)
	}

	app := startFiftySessions(b, d.Box)
	d.Island(glanceWidth)
	report("empty", empty)
	report("app", app)
	reportExcess := func(name string) { b.ReportMetric(memoryMB(b, app, "VmRSS")-memoryMB(b, empty, "VmRSS"), name) }
	reportExcess("MB-over-empty")
	d.Tell("claude-code", agenttest.Event("s0", "Stop", agenttest.Fields{"last_assistant_message": "All pass 🎉"}))
	time.Sleep(settleTime)
	reportExcess("MB-over-empty-after-emoji")
	d.Succeed("skerry")
	d.Window("Skerry")
	time.Sleep(settleTime)
	reportExcess("MB-over-empty-with-window")
	app.Stop(syscall.SIGTERM)

	report("serve", startFiftySessions(b, agenttest.NewBox(b), "serve"))
}

// Skerry has ten open sessions, which wait for their next prompt.
func BenchmarkIdleServe(b *testing.B) {
	box := agenttest.NewBox(b)
	box.Write(".skerry/config.toml", "setup_done = true\n")
	skerry := box.StartSkerry("serve")
	for n := range 20 {
		box.Tell("claude-code", agenttest.Event(fmt.Sprint("s", n/2), "SessionStart"))
	}
	time.Sleep(20 * time.Second)
	before := cpuTime(b, skerry)
	time.Sleep(sampleTime)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(cpuTime(b, skerry)-before).Seconds()/sampleTime.Seconds(), "%core")
}

// The two histories and the empty window take turns, so that they all meet the same load on the machine.
func BenchmarkStartAndHookWithTenTimesTheHistory(b *testing.B) {
	window := buildBaseline(b, agenttest.WithWindows, "emptywindow")
	desks := map[string]*agenttest.Desktop{"100k": atDesk(b), "1M": atDesk(b)}
	for name, sessions := range map[string]int{"100k": 100, "1M": 1000} {
		d := desks[name]
		makeProject(d.Box, "project0")
		db := newTextGenerator().storeHistory(b, d.Path(".skerry/skerry.db"), d.Path("project"), sessions)
		for more := true; more; {
			more, _ = db.Index(b.Context())
		}
		agenttest.Must(b, db.Close())
	}
	times := map[string][]time.Duration{}
	resident := map[string]float64{}
	for round := range 7 {
		for name, d := range desks {
			times["start-empty"] = append(times["start-empty"], timeFirstWindow(d, window))
			var skerry *agenttest.Process
			island := image.Rect(630, 16, 650, 26)
			took := timeRedraw(d, island, func() time.Time {
				began := time.Now()
				skerry = d.Start(d.Command("skerry"))
				return began
			})
			times["start-"+name] = append(times["start-"+name], took)
			for n := range 150 {
				event := toolEvent(d.Box, "project0", 150*round+n)
				times["hook-"+name] = append(times["hook-"+name], timeHook(d.Box, event))
			}
			d.Tell("claude-code", agenttest.Event("project0", "SessionEnd"))
			resident[name] = max(resident[name], memoryMB(b, skerry, "VmRSS"))
			skerry.Stop(syscall.SIGTERM)
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, all := range times {
		b.ReportMetric(percentileMillis(all, 0.5), "ms-"+name)
	}
	for name, amount := range resident {
		b.ReportMetric(amount, "MB-"+name)
	}
}

// timeFirstWindow times a program from its start until it has a window, and then kills it.
func timeFirstWindow(d *agenttest.Desktop, program string) time.Duration {
	began := time.Now()
	process := d.Start(d.Command(program))
	for !d.HasWindows() {
		time.Sleep(time.Millisecond)
	}
	took := time.Since(began)
	process.Stop(syscall.SIGKILL)
	agenttest.Eventually(d.T, "the window has gone", func() bool { return !d.HasWindows() })
	return took
}

// Every second, a session starts, works, asks and ends. Every tenth time, a program also runs in tmux.
// The window is open on the newest session.
func BenchmarkSoak(b *testing.B) {
	const length, warmUp = 20 * time.Minute, 5 * time.Minute
	d := atDesk(b)
	makeProject(d.Box, "project")
	d.Script("tool", "while sleep 0.2; do echo working; done")
	d.Succeed("skerry", "config", "set", "programs.tool", "tool")
	skerry := d.StartSkerry()
	d.Succeed("skerry")
	client := d.Dial()
	began := time.Now()
	n := 0
	b.ReportMetric(0, "ns/op")
	for _, until := range []time.Duration{warmUp, (warmUp + length) / 2, length} {
		beat := time.Tick(time.Second)
		for time.Since(began) < until {
			<-beat
			playShortSession(d, client, n)
			n++
		}
		time.Sleep(settleTime)
		vitals, err := core.Ask(b.Context(), client, core.ReadRuntimeStats{})
		agenttest.Must(b, err)
		descriptors, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", skerry.Pid))
		for name, value := range map[string]float64{
			"MB":          memoryMB(b, skerry, "VmRSS"),
			"MB-heap":     float64(vitals.LiveHeap) / (1 << 20),
			"goroutines":  float64(vitals.Goroutines),
			"descriptors": float64(len(descriptors)),
			"tmux":        float64(strings.Count(d.SkerryTmux("list-sessions"), "\n")),
		} {
			b.ReportMetric(value, fmt.Sprint(name, "@", until))
		}
	}
	b.ReportMetric(float64(n), "sessions")
}

func playShortSession(d *agenttest.Desktop, client core.Client, n int) {
	actor := d.Actor("claude-code", fmt.Sprint("s", n), "project")
	if n%10 == 0 {
		launched := d.Launch("tool")
		defer d.Succeed("skerry", "end", launched)
	}
	actor.Prompt(fmt.Sprint("Task ", n))
	actor.Write(fmt.Sprintf("package%d/file%d.go", n%50, n%projectFiles), fmt.Sprint("package p // turn ", n))
	request := agenttest.Event(actor.Native, "PermissionRequest", agenttest.Bash(fmt.Sprint("make ", n)))
	hook := d.Hook("claude-code", request)
	asking := agenttest.Sees(d.T, client, "it asks", func(s *core.Snapshot) bool { return len(s.Requests) == 1 })
	time.Sleep(300 * time.Millisecond)
	agenttest.Must(d.T, core.Do(d.T.Context(), client, core.Allow{Request: asking.Requests[0].ID}))
	hook.WasTold("allow")
	actor.Finish(fmt.Sprint("**Done** with ", n))
	actor.Send("SessionEnd")
}
