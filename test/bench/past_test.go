//go:build linux

package bench_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store"
	"skerry/test/agenttest"
)

// A textGenerator makes up text whose words are as unevenly common as those of a real language.
type textGenerator struct {
	random *rand.Rand
	ranks  *rand.Zipf
	words  []string
}

func newTextGenerator() *textGenerator {
	const letters = "eeetttaaooiinnsshrrdlcumwfgypbvk" // common letters are repeated
	g := &textGenerator{random: rand.New(rand.NewPCG(1, 2)), words: strings.Fields("the test file error function return")}
	for len(g.words) < 20_000 {
		word := make([]byte, 3+g.random.IntN(7))
		for i := range word {
			word[i] = letters[g.random.IntN(len(letters))]
		}
		g.words = append(g.words, string(word))
	}
	g.ranks = rand.NewZipf(g.random, 1.1, 2, uint64(len(g.words)-1))
	return g
}

// phrase returns this many words.
func (g *textGenerator) phrase(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = g.words[g.ranks.Uint64()]
	}
	return strings.Join(words, " ")
}

// turn returns the entries of a turn: a prompt, eight tool calls with their results, a reply and the turn's end.
func (g *textGenerator) turn(session string, at time.Time) (entries []core.Entry) {
	events := []core.Event{{Kind: core.Prompted, Text: g.phrase(15)}}
	for range 8 {
		call := core.Call{ID: core.NewID(), Tool: "Bash", Kind: core.CallRun, Command: "go test ./" + g.phrase(4)}
		call.Target = call.Command
		events = append(events, core.Event{Kind: core.ToolStarted, Call: call})
		events = append(events, core.Event{Kind: core.ToolFinished, Call: call, Text: g.phrase(10)})
	}
	reply := "**" + g.phrase(5) + "** " + g.phrase(30) + "\n\n- `" + g.phrase(2) + "`\n- " + g.phrase(12)
	events = append(events, core.Event{Kind: core.Replied, Text: reply}, core.Event{Kind: core.TurnDone})
	for _, e := range events {
		e.Session = session
		e.At = at
		entries = append(entries, e.Entry())
	}
	return entries
}

// storeHistory fills a database with sessions of a thousand events, in twenty checkouts, up to now.
func (g *textGenerator) storeHistory(t testing.TB, path, checkout string, sessions int) *store.Store {
	db, err := store.Open(path)
	agenttest.Must(t, err)
	at := time.Now().Add(-time.Duration(sessions) * 530 * time.Minute)
	for n := range sessions {
		var entries []core.Entry
		session := core.Session{
			ID:    core.NewID(),
			State: core.Ended,
			Task:  g.phrase(15),
			Facts: core.Facts{Agent: "my-tool", Label: "my-tool", Root: fmt.Sprint(checkout, n%20)},
		}
		for range 53 {
			entries = append(entries, g.turn(session.ID, at)...)
			at = at.Add(10 * time.Minute)
		}
		session.HeardAt = at
		session.Cwd = session.Root
		agenttest.Must(t, db.Save(core.StoreBatch{Entries: entries, Sessions: []core.SessionRecord{{Session: session}}}))
	}
	return db
}

func BenchmarkBriefAtTheStartOfASession(b *testing.B) {
	box := agenttest.NewBox(b)
	makeProject(box, "project19")
	makeProject(box, "alone")
	box.Write(".skerry/config.toml", "share_context = true\n")
	db := newTextGenerator().storeHistory(b, box.Path(".skerry/skerry.db"), box.Path("project"), 1000)
	agenttest.Must(b, db.Close())
	box.StartSkerry("serve")
	got := box.Actor("claude-code", "check", "project19").Send("SessionStart")
	if !strings.Contains(got, "Recent tool outcomes") {
		b.Fatalf("the session got %q", got)
	}
	times := map[string][]time.Duration{}
	for range 50 {
		for _, folder := range []string{"project19", "alone"} {
			event := agenttest.Event(core.NewID(), "SessionStart", agenttest.Fields{"cwd": box.Path(folder)})
			times[folder] = append(times[folder], timeHook(box, event))
			time.Sleep(100 * time.Millisecond)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(times["project19"])/1000, "ms-with")
	b.ReportMetric(millis(slices.Max(times["project19"])), "ms-slowest")
	b.ReportMetric(medianMicros(times["alone"])/1000, "ms-without")
}

func BenchmarkSearchOfAMillionEvents(b *testing.B) {
	generator := newTextGenerator()
	db := generator.storeHistory(b, filepath.Join(b.TempDir(), "skerry.db"), "/project", 1000)
	defer db.Close()
	agenttest.Must(b, db.IndexAll(b.Context()))
	b.ReportMetric(0, "ns/op")
	words := generator.words
	for name, text := range map[string]string{
		"common":                    "test",
		"rare":                      words[15_000],
		"two-words":                 words[40] + " " + words[900],
		"common-and-absent":         "function zqxjzq",
		"common-letters-absent":     "testtest",
		"two-letters":               "zq",
		"common-but-never-together": "./ **", // every block of the index has both, so all blocks are read
	} {
		var times []time.Duration
		for range 5 {
			start := time.Now()
			hits, err := db.Search(b.Context(), core.Search{Text: text, Limit: 100})
			times = append(times, time.Since(start))
			if err != nil || name == "common" && len(hits) != 100 {
				b.Fatalf("%q found %d, %v", text, len(hits), err)
			}
		}
		b.ReportMetric(medianMicros(times)/1000, "ms-"+name)
	}
}
