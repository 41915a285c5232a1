//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skerry/test/agenttest"
)

func BenchmarkStatus(b *testing.B) {
	empty := buildBaseline(b, agenttest.Headless, "empty")
	box := agenttest.NewBox(b)
	box.StartSkerry("serve")
	for n := range 10 {
		box.Tell("claude-code", toolEvent(box, fmt.Sprint("project", n), 0))
	}
	if sessions := box.Status().Sessions; len(sessions) != 10 {
		b.Fatalf("there are %d sessions", len(sessions))
	}
	var statuses, empties []time.Duration
	for range 300 {
		empties = append(empties, timeRun(box, "", empty))
		statuses = append(statuses, timeRun(box, "", "skerry", "status"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(statuses), "µs-status")
	b.ReportMetric(medianMicros(empties), "µs-empty")
	b.ReportMetric(medianMicros(statuses)/medianMicros(empties), "times-empty")
}

// The server has answered some calls, as in a session that uses it. The baseline is a Go program that only waits.
func BenchmarkMemoryOfTheMCPServer(b *testing.B) {
	box := agenttest.NewBox(b)
	waiting := box.Start(box.Command(buildBaseline(b, agenttest.Headless, "waiting")))
	box.StartSkerry("serve")
	command := box.Command(box.Path(".skerry/bin/skerry-hook"), "--mcp", "--agent", "codex")
	client := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil)
	session, err := client.Connect(b.Context(), &sdk.CommandTransport{Command: command}, nil)
	agenttest.Must(b, err)
	defer session.Close()
	server := &agenttest.Process{Process: command.Process}
	_, err = session.ListTools(b.Context(), nil)
	agenttest.Must(b, err)
	b.ReportMetric(memoryMB(b, server, "RssAnon"), "MB-own-at-first")
	for n := range 200 {
		params := &sdk.CallToolParams{Name: "notify_user", Arguments: agenttest.Fields{"message": fmt.Sprint("Step ", n)}}
		_, err := session.CallTool(b.Context(), params)
		agenttest.Must(b, err)
	}
	if status := box.Succeed("skerry", "status"); !strings.Contains(status, "Step 199") {
		b.Fatalf("the last message is not in:\n%s", status)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(memoryMB(b, server, "RssAnon"), "MB-own-after-200-calls")
	b.ReportMetric(memoryMB(b, waiting, "RssAnon"), "MB-own-empty")
}

func BenchmarkSizeOfThePrograms(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for pkg, flavour := range map[string]agenttest.Flavour{
		".":                         agenttest.WithWindows,
		"./ui/cli/skerry-deploy":    agenttest.WithWindows,
		"./agents/hook/skerry-mcp":  agenttest.Headless,
		"./agents/hook/skerry-hook": agenttest.Headless,
		emptyWindow:                 agenttest.WithWindows,
	} {
		folder := b.TempDir()
		build := exec.Command("go", "build", "-ldflags=-s", "-o", folder, pkg)
		runAtRoot(b, build, "CGO_ENABLED="+string(flavour))
		files, err := os.ReadDir(folder)
		agenttest.Must(b, err)
		info, err := files[0].Info()
		agenttest.Must(b, err)
		b.ReportMetric(float64(info.Size())/1e6, "MB-"+info.Name())
	}
}

const emptyWindow = "./test/bench/testdata/emptywindow"

func runAtRoot(b *testing.B, command *exec.Cmd, env ...string) {
	command.Dir = agenttest.Root()
	command.Env = append(os.Environ(), env...)
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// Each build starts with an empty cache. The modules have been fetched already.
func BenchmarkColdBuild(b *testing.B) {
	cold := func(command *exec.Cmd) float64 {
		start := time.Now()
		runAtRoot(b, command, "GOCACHE="+b.TempDir(), "MAKEFLAGS=")
		return time.Since(start).Seconds()
	}
	empty := cold(exec.Command("go", "build", "-o", b.TempDir(), emptyWindow))
	whole := cold(exec.Command("make", "build"))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(whole, "s-make-build")
	b.ReportMetric(empty, "s-empty-window")
	b.ReportMetric(whole/empty, "times-empty")
}
