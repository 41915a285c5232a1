package live_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/hub/live"
	"skerry/platform/process"
	"skerry/test/soak"
	"skerry/ui/present"
)

var ownProgram = core.Runner{ID: process.ID{PID: 7}, Recognised: true}

// eventsByWord has the events that an agent's hooks and records can send, by the words that the tests use.
var eventsByWord = map[string]core.Event{
	"prompt":        {Kind: core.Prompted, Text: "Do it"},
	"tool":          {Kind: core.ToolStarted, Call: command("1", "make")},
	"stop":          {Kind: core.TurnDone, Text: "Did it.", Tentative: true},
	"blocked":       {Kind: core.TurnContinued, FromRecords: true},
	"hooks-over":    {Kind: core.HooksEnded, FromRecords: true},
	"idle":          {Kind: core.AtPrompt, FromRecords: true},
	"looks-idle":    {Kind: core.AtPrompt, FromRecords: true, MayBeCompacting: true},
	"esc":           {Kind: core.Interrupted},
	"error":         {Kind: core.TurnFailed, Text: "400"},
	"exit":          {Kind: core.SessionEnded},
	"/compact":      {Kind: core.Compacting, Manual: true},
	"auto-compact":  {Kind: core.Compacting},
	"compacted":     {Kind: core.Compacted},
	"not-compacted": {Kind: core.NotCompacted},
	"wait":          {Kind: core.TimelineRevised},
}

// A screen follows one session, as the hub would show it.
type screen struct {
	state  *live.State
	now    time.Time
	shown  core.Snapshot
	alerts int
	ends   int // how many ends of turns the log has
}

func newScreen() *screen { return &screen{state: live.New(nil), now: time.Unix(1e9, 0)} }

func (s *screen) tell(word string) core.Session {
	s.now = s.now.Add(time.Second)
	s.state.Tick(s.now)
	e := eventsByWord[word]
	e.Session = "s"
	e.At = s.now
	e.Facts.Runner = ownProgram
	s.state.Apply(e)
	for _, logged := range s.state.TakeEffects().Entries {
		if logged.Kind == core.TurnDone {
			s.ends++
		}
	}
	var next core.Snapshot
	next.Sessions, _ = s.state.View()
	s.alerts += len(present.NewsSince(&s.shown, &next))
	s.shown = next
	return next.Sessions[0]
}

func TestATurnIsDoneOnlyWhenItsHooksLetItStopAndCompactingIsWork(t *testing.T) {
	for _, c := range []struct {
		told, shown  string
		alerts, ends int
	}{
		{"prompt stop hooks-over", "working working done", 1, 1},
		{"prompt stop idle", "working working done", 1, 1},
		{"prompt stop blocked hooks-over stop hooks-over", "working working working working working done", 1, 1},
		{"prompt stop tool stop idle", "working working working working done", 1, 1},
		{"prompt stop blocked idle", "working working working idle", 0, 0},
		{"prompt stop esc hooks-over", "working working idle idle", 0, 0},
		{"prompt stop blocked error", "working working working failed", 1, 0},
		{"prompt stop prompt stop idle", "working working working working done", 1, 2},
		{"prompt stop exit wait", "working working done ended", 1, 1},
		{"prompt stop idle /compact compacted idle", "working working done compacting done done", 1, 1},
		{"prompt stop idle /compact idle", "working working done compacting done", 1, 1},
		{"prompt stop idle /compact looks-idle not-compacted", "working working done compacting compacting done", 1, 1},
		{"prompt stop idle /compact prompt compacted", "working working done compacting working working", 1, 1},
		{"prompt stop idle auto-compact compacted", "working working done done done", 1, 1},
		{"prompt stop /compact compacted", "working working compacting done", 0, 1},
		{"prompt error /compact compacted", "working failed compacting idle", 1, 0},
		{"prompt auto-compact compacted", "working compacting working", 0, 0},
	} {
		s := newScreen()
		var shown []string
		for word := range strings.FieldsSeq(c.told) {
			session := s.tell(word)
			if session.Step.Kind == core.CallCompact && session.State == core.Working {
				shown = append(shown, "compacting")
			} else {
				shown = append(shown, string(session.State))
			}
		}
		if got := strings.Join(shown, " "); got != c.shown || s.alerts != c.alerts || s.ends != c.ends {
			t.Errorf("%q shows %q, with %d alerts and %d ends", c.told, got, s.alerts, s.ends)
		}
	}
}

func TestATentativeEndOutlastsARestart(t *testing.T) {
	before := start(t)
	before.send(core.Event{Kind: core.Prompted, Text: "Do it", Facts: core.Facts{Runner: ownProgram}})
	before.send(eventsByWord["stop"])

	after := start(t, before.records...)
	after.now = before.now
	after.send(eventsByWord["hooks-over"])
	if sessions, _ := after.View(); sessions[0].State != core.Done || sessions[0].Result != "Did it." {
		t.Errorf("it is %s, with %q", sessions[0].State, sessions[0].Result)
	}
}

func TestWhateverCameBeforeAnAgentAtItsPromptIsNotWorking(t *testing.T) {
	var words []string
	for word := range eventsByWord {
		words = append(words, word)
	}
	slices.Sort(words)
	for round := range soak.Rounds(500, 200_000) {
		random := soak.Random(round)
		s := newScreen()
		told := []string{"prompt"}
		for range random.IntN(12) {
			told = append(told, words[random.IntN(len(words))])
		}
		for _, word := range told {
			s.tell(word)
		}
		if session := s.tell("idle"); session.Busy() || !session.EndingAt.IsZero() {
			t.Fatalf("after %q and idle, it is %s", told, session.State)
		}
	}
}
