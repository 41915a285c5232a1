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

// A diarist makes up the sessions of a used home.
type diarist struct {
	*babbler
	projects []string
	popular  *rand.Zipf // picks projects and agents, the first ones most often
	now      time.Time
	changes  core.Changes

	session core.Session
	at      time.Time
}

// storeLog writes the home's sessions and chats, oldest first, and notes its landmarks.
func (h *usedHome) storeLog(projects []string) {
	db, err := store.Open(h.Path(".skerry/skerry.db"))
	agenttest.Must(h.T, err)
	d := &diarist{babbler: newBabbler(), projects: projects, now: h.Built}
	d.popular = rand.NewZipf(d.random, 1.2, 1, 1000)
	h.Common = d.words[1]
	h.Unusual = d.words[300]
	h.Absent = "zqxjzq"
	h.Rare = projects[len(projects)-1]

	lengths := unevenLengths(d.random, h.size.sessions, h.size.events)
	sorted := slices.Sorted(slices.Values(lengths))
	spacing := time.Duration(h.size.days) * 24 * time.Hour / time.Duration(len(lengths))
	for n, length := range lengths {
		project := projects[int(d.popular.Uint64())%(len(projects)-1)]
		if n < 3 {
			project = h.Rare
		}
		end := d.now.Add(-time.Duration(len(lengths)-1-n) * spacing)
		d.writeSession(db, project, end, length)
		switch length {
		case sorted[len(sorted)-1]:
			h.Longest = d.session.ID
		case sorted[len(sorted)/2]:
			h.Typical = d.session.ID
		}
		if len(d.changes.Entries) >= entriesInBatch || n == len(lengths)-1 {
			agenttest.Must(h.T, db.Save(d.changes))
			d.changes = core.Changes{}
		}
	}
	for n := range h.size.chats {
		chat := d.chat(d.now.Add(-time.Duration(n) * 24 * time.Hour))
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
func (d *diarist) writeSession(db *store.Store, project string, end time.Time, length int) {
	connectors := agents.All{}.Connectors()
	agent := connectors[int(d.popular.Uint64())%len(connectors)].Identity()
	native := core.NewID()
	d.session = core.Session{ID: db.SessionID(agent.Name, native), State: core.Ended, Task: d.say(15)}
	d.session.Facts = core.Facts{
		Agent: agent.Name, Label: agent.Label, Chip: agent.Chip, Native: native, Title: d.say(6), Branch: "main",
		Cwd: project, Root: project, Repository: project, Project: filepath.Base(project),
	}
	d.at = end.Add(-time.Duration(length+8) * eventGap)
	d.session.StartedAt = d.at
	first := len(d.changes.Entries)
	d.log(core.Event{Kind: core.SessionStarted})
	for left := length; left > 0; left = length - (len(d.changes.Entries) - first) {
		d.writeTurn(min(1+d.random.IntN(20), left/2))
	}
	d.log(core.Event{Kind: core.SessionEnded})
	d.session.HeardAt = d.at
	d.session.ChangedAt = d.at
	d.changes.Sessions = append(d.changes.Sessions, core.SessionRecord{Session: d.session, Phase: core.Ended})
}

func (d *diarist) writeTurn(tools int) {
	d.log(core.Event{Kind: core.Prompted, Text: d.prose(d.someLength(20))})
	for range tools {
		call, output := d.call()
		d.log(core.Event{Kind: core.ToolStarted, Call: call})
		if call.Kind == core.CallRun && d.random.IntN(8) == 0 {
			d.writeRequest(call)
		}
		outcome := core.ToolFinished
		if d.random.IntN(15) == 0 {
			outcome = core.ToolFailed
		}
		d.log(core.Event{Kind: outcome, Call: call, Text: output})
	}
	d.session.Result = d.say(12)
	reply := fmt.Sprintf("%s\n\n- `%s`\n- **%s**", d.prose(d.someLength(35)), d.path(), d.say(6))
	d.log(core.Event{Kind: core.Replied, Text: reply})
	d.log(core.Event{Kind: core.TurnDone, Text: d.session.Result})
}

func (d *diarist) writeRequest(call core.Call) {
	request := core.NewID()
	d.log(core.Event{Kind: core.Asked, Call: call, Request: request})
	settlement := core.Settlement{
		Request: request, Session: d.session.ID, Outcome: core.Confirmed, By: core.ByPerson, At: d.at,
		Habit: core.Digest(d.session.Root, call.Command), Decision: core.Decision{Verdict: core.Allowed},
	}
	d.changes.Settlements = append(d.changes.Settlements, settlement)
	d.log(core.Event{Kind: core.Waited, Took: eventGap / 2})
}

func (d *diarist) log(e core.Event) {
	d.at = d.at.Add(time.Duration(d.random.Int64N(int64(2 * eventGap))))
	if d.at.After(d.now) {
		d.at = d.now
	}
	e.Session = d.session.ID
	e.At = d.at
	e.Cwd = d.session.Cwd
	entry := e.Entry()
	if d.now.Sub(d.at) > bodiesKeptFor {
		entry.Body = nil
	}
	d.changes.Entries = append(d.changes.Entries, entry)
}

func (d *diarist) call() (call core.Call, output string) {
	path := d.path()
	switch kind := d.random.IntN(10); {
	case kind < 4:
		programs := []string{"go test -run %s ./...", "npm run %s", "git log --grep '%s' | head", "make %s 2>&1"}
		command := fmt.Sprintf(programs[kind], d.say(2))
		call = core.Call{Tool: "Bash", Kind: core.CallRun, Command: command, Target: command}
		output = d.say(d.someLength(15))
	case kind < 7:
		call = core.Call{Tool: "Read", Kind: core.CallRead, Target: path, Files: []string{path}}
	case kind < 9:
		diff := fmt.Sprintf("@@ -1 +1,2 @@\n-%s\n+%s\n+%s\n", d.say(6), d.say(6), d.say(4))
		change := core.FileChange{Kind: core.FileEdited, Path: path, Diff: diff}
		call = core.Call{Tool: "Edit", Kind: core.CallEdit, Target: path, Changes: []core.FileChange{change}}
	default:
		call = core.Call{Tool: "Grep", Kind: core.CallSearch, Target: d.say(2)}
		output = path
	}
	call.ID = core.NewID()
	return call, output
}

func (d *diarist) path() string {
	return strings.ReplaceAll(d.say(2), " ", "/") + []string{".go", ".ts", ".md"}[d.random.IntN(3)]
}

// someLength is usually under the mean, and now and then many times as much.
func (d *diarist) someLength(mean float64) int { return 1 + int(mean*d.random.ExpFloat64()) }

// prose has capitals, numbers and other scripts among its words.
func (d *diarist) prose(words int) string {
	asides := []string{"Größe prüfen.", "テストを直して。", "Проверь ошибку.", `See "Notes" <here>.`, "OK?", "Please."}
	return fmt.Sprintf("%s #%d %s", d.say(words), d.random.IntN(10_000), asides[d.random.IntN(len(asides))])
}

func (d *diarist) chat(at time.Time) core.Chat {
	chat := core.Chat{ID: core.NewID(), Title: d.say(6), At: at}
	for range d.someLength(4) {
		exchange := core.Exchange{Question: d.prose(20), Reply: d.prose(d.someLength(200)), By: "a model"}
		chat.Exchanges = append(chat.Exchanges, exchange)
	}
	return chat
}
