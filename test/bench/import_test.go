//go:build linux

package bench_test

import (
	"encoding/json"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/corpus"
)

func BenchmarkImportOf100MB(b *testing.B) {
	goroot := build.Default.GOROOT
	b.Run("coding", func(b *testing.B) { compareImport(b, corpus.Coding(goroot), 100<<20, 3) })
	b.Run("talking", func(b *testing.B) { compareImport(b, corpus.Talking(goroot), 100<<20, 3) })
	b.Run("errands", func(b *testing.B) { compareImport(b, corpus.Errands(goroot), 100<<20, 3) })
	b.Run("reading", func(b *testing.B) { compareImport(b, corpus.Reading(goroot), 100<<20, 3) })
}

func BenchmarkImportOfAGigabyte(b *testing.B) {
	compareImport(b, corpus.Coding(build.Default.GOROOT), 1<<30, 1)
}

// compareImport runs ccusage and a first start of Skerry in turns, on the same files.
func compareImport(b *testing.B, mix corpus.Mix, size, rounds int) {
	box := agenttest.NewBox(b)
	conversations, err := mix.Write(box.Path(".claude"), size)
	agenttest.Must(b, err)
	unix.Sync() // or both would wait for the disk to take these files
	var theirs []time.Duration
	var ours importFigures
	for range rounds {
		theirs = append(theirs, timeCcusage(b, box, conversations))
		ours.run(b, box, conversations)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(theirs)/1e6, "s-ccusage")
	b.ReportMetric(medianMicros(ours.listed)/1e6, "s-history")
	b.ReportMetric(medianMicros(ours.searchable)/1e6, "s-searchable")
	b.ReportMetric(medianMicros(ours.listed)/medianMicros(theirs), "times-history")
	b.ReportMetric(medianMicros(ours.searchable)/medianMicros(theirs), "times-searchable")
	b.ReportMetric(ours.peak, "MB-peak")
	b.ReportMetric(medianMicros(ours.hooks)/1000, "ms-hook")
	b.ReportMetric(millis(slices.Max(ours.hooks)), "ms-slowest-hook")
}

// timeCcusage times ccusage in the box, with no network, and checks that it has counted every token.
func timeCcusage(b *testing.B, box *agenttest.Box, conversations []corpus.Conversation) time.Duration {
	program := filepath.Join(agenttest.Root(), ".tools", "ccusage", "node_modules", ".bin", "ccusage")
	if _, err := os.Stat(program); err != nil {
		b.Fatal(`ccusage is missing; "make bench" installs it`)
	}
	unshare, err := exec.LookPath("unshare")
	agenttest.Must(b, err)
	command := box.Command(unshare, "--map-root-user", "--net", program, "claude", "session", "--offline", "--json")
	start := time.Now()
	result := box.Start(command).Wait()
	took := time.Since(start)

	var report struct{ Totals struct{ OutputTokens int64 } }
	var want int64
	for _, conversation := range conversations {
		want += conversation.Output
	}
	if err := json.Unmarshal([]byte(result.Out), &report); err != nil || report.Totals.OutputTokens != want {
		b.Fatalf("ccusage counts %d of %d tokens: %v %s", report.Totals.OutputTokens, want, err, result.Err)
	}
	return took
}

// importFigures collects the measurements of several first starts.
type importFigures struct {
	listed, searchable []time.Duration // from the start until History is complete, and until the import has ended
	hooks              []time.Duration
	peak               float64 // the most memory, in MB
}

// run starts Skerry without any data, and measures its import.
func (f *importFigures) run(b *testing.B, box *agenttest.Box, conversations []corpus.Conversation) {
	agenttest.Must(b, os.RemoveAll(box.Path(".skerry")))
	start := time.Now()
	skerry := box.StartSkerry("serve")
	client := box.Dial()
	hooks := 0
	// until returns the time from the start until done is true. It sends ten hook calls a second meanwhile.
	until := func(done func() bool) time.Duration {
		for !done() {
			if time.Since(start) > time.Duration(hooks)*100*time.Millisecond {
				f.hooks = append(f.hooks, timeHook(box, toolEvent(box, "bench", hooks)))
				hooks++
			}
			time.Sleep(10 * time.Millisecond)
			if time.Since(start) > 5*time.Minute {
				b.Fatal("the import does not end")
			}
		}
		return time.Since(start)
	}
	listed := until(func() bool {
		oldest := answerOf(b, client, core.History{Skip: len(conversations) - 1, Limit: 1})
		return len(oldest) > 0
	})
	f.listed = append(f.listed, listed)
	checkRows(b, client, conversations)
	searchable := until(func() bool { return answerOf(b, client, core.CurrentSnapshot{}).Import.Total == 0 })
	f.searchable = append(f.searchable, searchable)
	f.peak = max(f.peak, memoryMB(b, skerry, "VmHWM"))
	checkRows(b, client, conversations)
	for sample := range slices.Chunk(conversations, len(conversations)/100+1) {
		conversation := sample[0]
		if len(answerOf(b, client, core.Search{Text: conversation.Word, Limit: 1})) == 0 {
			b.Fatalf("the last prompt of %s is not found", conversation.ID)
		}
	}
	box.UntilStates("working") // otherwise the hook was only quick at failing
	skerry.Stop(syscall.SIGTERM)
}

func answerOf[A any](b *testing.B, client core.Client, query core.QueryFor[A]) A {
	answer, err := core.Ask(b.Context(), client, query)
	agenttest.Must(b, err)
	return answer
}

func checkRows(b *testing.B, client core.Client, conversations []corpus.Conversation) {
	rows := map[string]core.Session{}
	for _, row := range answerOf(b, core.WithPaging(client), core.History{Limit: len(conversations)}) {
		rows[row.NativeID] = row
	}
	for _, want := range conversations {
		if row := rows[want.ID]; row.Task != want.LastPrompt || row.Usage.Output != want.Output {
			b.Fatalf("the row of %+v is %+v", want, row)
		}
	}
}
