//go:build linux

package bench_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/core/store"
	"skerry/test/agenttest"
)

const (
	entriesInBatch = 20_000
	bodiesKeptFor  = 30 * 24 * time.Hour
	eventGap       = 12 * time.Second // on average
)

// A logWriter makes up the sessions and chats of a used home.
type logWriter struct {
	*textGenerator
	projects []string
	popular  *rand.Zipf // picks projects and agents, the first ones most often
	now      time.Time
	changes  core.StoreBatch // what has not been saved yet

	session core.Session // the session that is being written
	at      time.Time    // the time of its latest event
}

// storeLog writes the home's sessions and chats, oldest first, and notes its landmarks.
func (h *usedHome) storeLog(projects []string) {
	db, err := store.Open(h.Path(".skerry/skerry.db"))
	agenttest.Must(h.T, err)
	w := &logWriter{textGenerator: newTextGenerator(), projects: projects, now: h.Built}
	w.popular = rand.NewZipf(w.random, 1.2, 1, 1000)
	h.Common = w.words[1]
	h.Unusual = w.words[300]
	h.Absent = "zqxjzq"
	h.Rare = projects[len(projects)-1]

	lengths := unevenLengths(w.random, h.size.sessions, h.size.events)
	sorted := slices.Sorted(slices.Values(lengths))
	spacing := time.Duration(h.size.days) * 24 * time.Hour / time.Duration(len(lengths))
	for n, length := range lengths {
		pick := int(w.popular.Uint64()) % (len(projects) - 1) // never the last, which is the rare project
		project := projects[pick]
		if n < 3 {
			project = h.Rare
		}
		end := w.now.Add(-time.Duration(len(lengths)-1-n) * spacing)
		w.writeSession(db, project, end, length)
		switch length {
		case sorted[len(sorted)-1]:
			h.Longest = w.session.ID
		case sorted[len(sorted)/2]:
			h.Typical = w.session.ID
		}
		if len(w.changes.Entries) >= entriesInBatch || n == len(lengths)-1 {
			agenttest.Must(h.T, db.Save(w.changes))
			w.changes = core.StoreBatch{}
		}
	}
	for n := range h.size.chats {
		chat := w.chat(w.now.Add(-time.Duration(n) * 24 * time.Hour))
		agenttest.Must(h.T, db.SaveChat(chat))
		h.Chat = chat.ID
	}
	indexAll(h.T, db)
	agenttest.Must(h.T, db.Close())
}

func indexAll(t testing.TB, db *store.Store) {
	for {
		found, err := db.Index(t.Context())
		agenttest.Must(t, err)
		if !found {
			return
		}
	}
}

// unevenLengths shares events out so that most sessions are short, and a few are a hundred times as long.
func unevenLengths(random *rand.Rand, sessions, events int) []int {
	weights := make([]float64, sessions)
	total := 0.0
	for i := range weights {
		weights[i] = math.Exp(1.4 * random.NormFloat64())
		total += weights[i]
	}
	lengths := make([]int, sessions)
	for i, weight := range weights {
		lengths[i] = int(math.Ceil(weight / total * float64(events)))
	}
	return lengths
}

// writeSession writes whole turns until the session has at least this many events.
func (w *logWriter) writeSession(db *store.Store, project string, end time.Time, length int) {
	connectors := agents.All{}.Connectors()
	agent := connectors[int(w.popular.Uint64())%len(connectors)].Identity()
	native := core.NewID()
	w.session = core.Session{ID: db.SessionID(agent.Name, native), State: core.Ended, Task: w.phrase(15)}
	w.session.Facts = core.Facts{
		Agent: agent.Name, Label: agent.Label, Badge: agent.Badge, NativeID: native, Title: w.phrase(6), Branch: "main",
		Cwd: project, Root: project, Repository: project, Project: filepath.Base(project),
	}
	w.at = end.Add(-time.Duration(length+8) * eventGap)
	w.session.StartedAt = w.at
	first := len(w.changes.Entries)
	w.log(core.Event{Kind: core.SessionStarted})
	for left := length; left > 0; {
		w.writeTurn(min(1+w.random.IntN(20), left/2))
		written := len(w.changes.Entries) - first
		left = length - written
	}
	w.log(core.Event{Kind: core.SessionEnded})
	w.session.HeardAt = w.at
	w.session.ChangedAt = w.at
	w.changes.Sessions = append(w.changes.Sessions, core.SessionRecord{Session: w.session, Phase: core.Ended})
}

func (w *logWriter) writeTurn(tools int) {
	w.log(core.Event{Kind: core.Prompted, Text: w.prose(w.someLength(20))})
	for range tools {
		call, output := w.call()
		w.log(core.Event{Kind: core.ToolStarted, Call: call})
		if call.Kind == core.CallRun && w.random.IntN(8) == 0 {
			w.writeRequest(call)
		}
		outcome := core.ToolFinished
		if w.random.IntN(15) == 0 {
			outcome = core.ToolFailed
		}
		w.log(core.Event{Kind: outcome, Call: call, Text: output})
	}
	w.session.Result = w.phrase(12)
	reply := fmt.Sprintf("%s\n\n- `%s`\n- **%s**", w.prose(w.someLength(35)), w.path(), w.phrase(6))
	w.log(core.Event{Kind: core.Replied, Text: reply})
	w.log(core.Event{Kind: core.TurnDone, Text: w.session.Result})
}

func (w *logWriter) writeRequest(call core.Call) {
	request := core.NewID()
	w.log(core.Event{Kind: core.Asked, Call: call, Request: request})
	settlement := core.Settlement{
		Request: request, Session: w.session.ID, Outcome: core.Confirmed, By: core.ByPerson, At: w.at,
		RepeatKey: core.Digest(w.session.Root, call.Command), Decision: core.Decision{Verdict: core.Allowed},
	}
	w.changes.Settlements = append(w.changes.Settlements, settlement)
	w.log(core.Event{Kind: core.Waited, Took: eventGap / 2})
}

func (w *logWriter) log(e core.Event) {
	w.at = w.at.Add(time.Duration(w.random.Int64N(int64(2 * eventGap))))
	if w.at.After(w.now) {
		w.at = w.now
	}
	e.Session = w.session.ID
	e.At = w.at
	e.Cwd = w.session.Cwd
	entry := e.Entry()
	if w.now.Sub(w.at) > bodiesKeptFor {
		entry.Body = nil
	}
	w.changes.Entries = append(w.changes.Entries, entry)
}

// call makes up a tool call and its output.
func (w *logWriter) call() (call core.Call, output string) {
	path := w.path()
	switch kind := w.random.IntN(10); {
	case kind < 4:
		programs := []string{"go test -run %s ./...", "npm run %s", "git log --grep '%s' | head", "make %s 2>&1"}
		command := fmt.Sprintf(programs[kind], w.phrase(2))
		call = core.Call{Tool: "Bash", Kind: core.CallRun, Command: command, Target: command}
		output = w.phrase(w.someLength(15))
	case kind < 7:
		call = core.Call{Tool: "Read", Kind: core.CallRead, Target: path, Files: []string{path}}
	case kind < 9:
		diff := fmt.Sprintf("@@ -1 +1,2 @@\n-%s\n+%s\n+%s\n", w.phrase(6), w.phrase(6), w.phrase(4))
		change := core.FileChange{Kind: core.FileEdited, Path: path, Diff: diff}
		call = core.Call{Tool: "Edit", Kind: core.CallEdit, Target: path, Changes: []core.FileChange{change}}
	default:
		call = core.Call{Tool: "Grep", Kind: core.CallSearch, Target: w.phrase(2)}
		output = path
	}
	call.ID = core.NewID()
	return call, output
}

func (w *logWriter) path() string {
	name := strings.ReplaceAll(w.phrase(2), " ", "/")
	extensions := []string{".go", ".ts", ".md"}
	return name + extensions[w.random.IntN(len(extensions))]
}

// someLength returns a random length that is usually under the mean, and now and then many times the mean.
func (w *logWriter) someLength(mean float64) int { return 1 + int(mean*w.random.ExpFloat64()) }

// prose returns a phrase that is followed by a number, and by a remark with capitals or in another script.
func (w *logWriter) prose(words int) string {
	asides := []string{"Größe prüfen.", "テストを直して。", "Проверь ошибку.", `See "Notes" <here>.`, "OK?", "Please."}
	return fmt.Sprintf("%s #%d %s", w.phrase(words), w.random.IntN(10_000), asides[w.random.IntN(len(asides))])
}

func (w *logWriter) chat(at time.Time) core.Chat {
	chat := core.Chat{ID: core.NewID(), Title: w.phrase(6), At: at}
	for range w.someLength(4) {
		exchange := core.Exchange{Question: w.prose(20), Reply: w.prose(w.someLength(200)), By: "a model"}
		chat.Exchanges = append(chat.Exchanges, exchange)
	}
	return chat
}
