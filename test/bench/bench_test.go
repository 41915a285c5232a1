//go:build linux

// Package bench_test measures the built programs, each beside its baseline in the same run.
package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"skerry/core"
	"skerry/test/agenttest"
)

const (
	hookRuns     = 1000
	projectFiles = 500
	settleTime   = 5 * time.Second
	sampleTime   = 30 * time.Second
)

func TestMain(m *testing.M) { os.Exit(agenttest.Main(agenttest.WithWindows, m.Run)) }

// buildBaseline builds a program in testdata and returns its path.
func buildBaseline(b *testing.B, flavour agenttest.Flavour, name string) string {
	program := filepath.Join(b.TempDir(), name)
	agenttest.Must(b, agenttest.Build(flavour, "./test/bench/testdata/"+name, program))
	return program
}

// toolEventName returns the name of the n-th event of a session that runs one command after another.
func toolEventName(n int) string {
	if n%2 == 0 {
		return "PreToolUse"
	}
	return "PostToolUse"
}

// toolEvent returns the payload of the n-th event of a session that runs one command after another.
func toolEvent(box *agenttest.Box, session string, n int) string {
	command := agenttest.Bash(fmt.Sprint("go test ./package", n/2))
	facts := agenttest.Fields{"tool_use_id": fmt.Sprint("call", n/2), "cwd": box.Path(session)}
	return agenttest.Event(session, toolEventName(n), command, facts)
}

// makeProject gives a session a repository, so that its checkpoints are a part of what is measured.
func makeProject(box *agenttest.Box, session string) {
	for n := range projectFiles {
		box.Write(fmt.Sprintf("%s/package%d/file%d.go", session, n%50, n), fmt.Sprint("package p // ", n))
	}
	box.Commit(session)
}

// timeRun times a program from its start to its exit. The program's input is already waiting in a pipe.
func timeRun(box *agenttest.Box, input, program string, args ...string) time.Duration {
	read, write, err := os.Pipe()
	agenttest.Must(box.T, err)
	defer read.Close()
	_, err = write.WriteString(input)
	agenttest.Must(box.T, err)
	agenttest.Must(box.T, write.Close())
	command := box.Command(program, args...)
	command.Stdin = read
	start := time.Now()
	agenttest.Must(box.T, command.Run())
	return time.Since(start)
}

// timeHook times one call of the hook that Skerry has installed in the box.
func timeHook(box *agenttest.Box, payload string) time.Duration {
	return timeRun(box, payload, box.Path(".skerry/bin/skerry-hook"), "--agent", "claude-code")
}

// millis returns a duration in milliseconds, to the microsecond.
func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// percentileMillis sorts times and returns a percentile, in milliseconds. A share of 1 gives the slowest.
func percentileMillis(times []time.Duration, share float64) float64 {
	slices.Sort(times)
	index := int(share * float64(len(times)-1))
	return millis(times[index])
}

// medianMicros sorts times and returns their median, in microseconds.
func medianMicros(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2].Microseconds())
}

func BenchmarkHook(b *testing.B) {
	box := agenttest.NewBox(b)
	// A copy starts more quickly than the file that the linker wrote, and the installed hook is a copy.
	program, err := os.ReadFile(buildBaseline(b, agenttest.Headless, "empty"))
	agenttest.Must(b, err)
	empty := box.Path("empty")
	agenttest.Must(b, os.WriteFile(empty, program, 0o700))
	makeProject(box, "bench")
	box.StartSkerry("serve")
	var hooks, empties []time.Duration
	for n := range hookRuns {
		event := toolEvent(box, "bench", n)
		empties = append(empties, timeRun(box, event, empty))
		hooks = append(hooks, timeHook(box, event))
	}
	session := box.UntilStates("working")[0]
	page, err := core.Ask(b.Context(), box.Dial(), core.Timeline{Session: session.ID, Limit: hookRuns})
	agenttest.Must(b, err)
	unended := func(e core.Entry) bool { return e.Result == nil }
	if calls := slices.DeleteFunc(page.Entries, unended); len(calls) != hookRuns/2 {
		b.Fatalf("the log has %d whole calls, so the hook was only quick at failing", len(calls))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(hooks), "µs-hook")
	b.ReportMetric(medianMicros(empties), "µs-empty")
	b.ReportMetric(medianMicros(hooks)/medianMicros(empties), "times-empty")
}

// cpuTime returns the CPU time that a process has used.
func cpuTime(b *testing.B, p *agenttest.Process) time.Duration {
	clock := int32(^p.Pid<<3 | 2) // this is how Linux derives a process's CPU clock from its id
	var used unix.Timespec
	agenttest.Must(b, unix.ClockGettime(clock, &used))
	return time.Duration(used.Nano())
}
