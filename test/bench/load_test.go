//go:build linux

package bench_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"skerry/core/adapter/hookwire"
	"skerry/core/store/database"
	"skerry/platform/ipc"
	"skerry/platform/paths"
	"skerry/test/agenttest"
)

const (
	loadSessions = 1000
	loadRate     = 10_000 // events a second, in all
	loadSeconds  = 20
	// The run with transcripts is shorter, because they grow by 20 MB a second and are all made beforehand.
	transcriptSeconds = 10
	// The senders share two cores with Skerry. To be cheap, each makes the calls of several sessions at a time.
	loadSenders = 4
	loadAtOnce  = 25
)

// Each of 1,000 sessions, in a repository of its own, runs one command after another and waits for each event to be
// acknowledged. At the end Skerry is killed, and all of them must be in the log after its next start.
func BenchmarkSustainedLoad(b *testing.B) {
	b.Run("hooks", func(b *testing.B) { sustainLoad(b, false) })
	b.Run("transcripts", func(b *testing.B) { sustainLoad(b, true) })
}

func sustainLoad(b *testing.B, withTranscripts bool) {
	d := atDesk(b)
	d.Commit("template", "main.go", "package main\n")
	for n := range loadSessions {
		agenttest.Must(b, copyRepository(d.Path("template"), d.Path(loadSession(n))))
	}
	skerry := d.StartSkerry()
	d.Succeed("skerry")
	d.Window("Skerry")
	quietUntil := time.Now().Add(2 * time.Second)
	quiet := timeAnswersWhile(d, func() bool { return time.Now().Before(quietUntil) })
	promptAll(b, d.Box)
	var transcripts []*transcript
	var events []step
	if withTranscripts {
		transcripts = newTranscripts(d.Box, loadSessions)
		events = transcriptSteps(transcripts)
	} else {
		events = hookSteps(d.Box)
	}

	usedBefore := cpuTime(b, skerry)
	var took time.Duration
	done := make(chan struct{})
	go func() {
		defer close(done)
		took = sendAtRate(b, paths.Home(d.Path(".skerry")).Socket(), events)
	}()
	answers := timeAnswersWhile(d, func() bool { return !isClosed(done) })
	if withTranscripts {
		b.ReportMetric(awaitFollowed(b, d.Box, transcripts).Seconds(), "s-transcripts-behind")
	}
	used := cpuTime(b, skerry) - usedBefore
	skerry.Stop(syscall.SIGKILL)
	d.StartSkerry("serve")
	checkLoadIsLogged(b, d.Path(".skerry/skerry.db"), len(events))

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(events))/took.Seconds(), "events/s")
	b.ReportMetric(float64(used.Microseconds())/float64(len(events)), "cpu-µs/event")
	b.ReportMetric(percentileMillis(answers, 0.5), "ms-median-answer")
	b.ReportMetric(percentileMillis(answers, 1), "ms-slowest-answer")
	b.ReportMetric(percentileMillis(quiet, 1), "ms-slowest-answer-unloaded")
}

func loadSession(n int) string { return fmt.Sprint("project", n) }

func hookSteps(box *agenttest.Box) []step {
	steps := make([]step, loadRate*loadSeconds)
	for n := range steps {
		steps[n].event = []byte(toolEvent(box, loadSession(n%loadSessions), n/loadSessions))
	}
	return steps
}

func transcriptSteps(transcripts []*transcript) []step {
	steps := make([]step, loadRate*transcriptSeconds)
	for n := range steps {
		steps[n] = transcripts[n%loadSessions].step(n / loadSessions)
	}
	return steps
}

// promptAll begins each session's turn. It begins only a few at a time, since each turn has git list its files.
func promptAll(b *testing.B, box *agenttest.Box) {
	var prompting sync.WaitGroup
	for first := range loadSenders {
		prompting.Go(func() {
			for n := first; n < loadSessions; n += loadSenders {
				prompt := agenttest.Fields{"cwd": box.Path(loadSession(n)), "prompt": "Go"}
				event := agenttest.Event(loadSession(n), "UserPromptSubmit", prompt)
				if _, err := box.CallDirectly("claude-code", event); err != nil {
					b.Error(err)
				}
			}
		})
	}
	prompting.Wait()
}

// copyRepository copies a repository without its sample hooks, which is quicker than having git make another.
func copyRepository(from, to string) error {
	if err := os.RemoveAll(filepath.Join(from, ".git", "hooks")); err != nil {
		return err
	}
	return os.CopyFS(to, os.DirFS(from))
}

// sendAtRate sends the events at loadRate, and returns the time until the last was acknowledged.
// All the events of a session go through the same sender.
func sendAtRate(b *testing.B, socket string, events []step) time.Duration {
	var sending sync.WaitGroup
	began := time.Now()
	for sender := range loadSenders {
		sending.Go(func() {
			for n := sender * loadAtOnce; n < len(events); n += loadSenders * loadAtOnce {
				due := began.Add(time.Duration(n) * time.Second / loadRate)
				time.Sleep(time.Until(due))
				if err := sendTogether(socket, events[n:n+loadAtOnce]); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	sending.Wait()
	return time.Since(began)
}

// sendTogether makes calls as the hook does, each on a connection of its own, and waits for all their replies.
func sendTogether(socket string, steps []step) error {
	var conns []*os.File
	for _, step := range steps {
		conn, err := ipc.Dial(socket)
		if err != nil {
			return err
		}
		defer conn.Close()
		if err := hookwire.WriteCall(conn, hookwire.Call{Agent: "claude-code", Payload: step.event}); err != nil {
			return err
		}
		conns = append(conns, conn)
	}
	// The last reply is read first, because by the time that it comes, the others are waiting.
	for _, conn := range slices.Backward(conns) {
		if _, err := hookwire.ReadReply(bufio.NewReaderSize(conn, 64), func() {}); err != nil {
			return err
		}
	}
	for _, step := range steps {
		if err := step.write(); err != nil {
			return err
		}
	}
	return nil
}

// checkLoadIsLogged checks that the database has every tool event that was sent, in each session's order.
func checkLoadIsLogged(b *testing.B, path string, sent int) {
	db := database.Connect(path, "mode=ro")
	defer db.Close()
	var stored, misplaced int
	const query = `SELECT count(*),
			coalesce(sum(data ->> '$.call.id' != 'call' || (n / 2)
				OR kind != iif(n % 2, 'tool-finished', 'tool-started')), 0)
		FROM (SELECT data, kind, row_number() OVER (PARTITION BY session ORDER BY at, seq) - 1 AS n
			FROM events WHERE kind IN ('tool-started', 'tool-finished'))`
	agenttest.Must(b, db.QueryRow(query).Scan(&stored, &misplaced))
	if stored != sent || misplaced > 0 {
		b.Errorf("%d of %d are stored, and %d out of order", stored, sent, misplaced)
	}
}
