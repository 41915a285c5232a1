package live

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

const (
	maxOpenCalls = 256
	maxPlanItems = 100
	maxSubagents = 100
	maxNotes     = 20
	maxGrants    = 500
	previewLines = 8
)

// A session's slices are shared with snapshots: replace them, never write into them.
type session struct {
	core.SessionRecord
	record
	inTerminal bool      // it asks something in its own window
	askedCall  *openCall // what about, if known
	calls      []*openCall
	followedUp bool
	prompt     string // a digest of its latest
	replied    string // its latest, if that has been logged in this turn
	repliedAt  time.Time
	progressAt time.Time // its last move that Skerry saw or made
	leavesAt   time.Time // when it is to count as ended, if it has exited as its turn ended

	shown    *core.Session // the copy that snapshots share, until it changes
	stale    bool          // it is in [State.stale]
	unstored bool          // it is in [State.changed]
}

// An openCall has started and not yet ended.
type openCall struct {
	core.Call
	subagent  string
	asked     bool
	startedAt time.Time
	logged    string // its id in the log, which it has even where the agent gives none
}

// is reports whether an event about call, from subagent, means this one.
func (c *openCall) is(call core.Call, subagent string) bool {
	if c.ID != "" && call.ID != "" {
		return c.ID == call.ID
	}
	return c.subagent == subagent && c.Fingerprint == call.Fingerprint
}

// dueAt says when time alone changes the session; zero means never.
func (s *session) dueAt() time.Time {
	switch {
	case !s.Live():
		return s.ChangedAt.Add(endedFor)
	case !s.leavesAt.IsZero():
		return s.leavesAt
	case s.Runner.PID == 0 || s.Runner.Shared:
		return s.HeardAt.Add(abandonedAfter)
	}
	return time.Time{}
}

func (s *session) learn(facts core.Facts) {
	s.Facts = s.With(facts)
	s.entitle(facts.Title)
}

func (s *session) entitle(title string) {
	if title != "" && !s.Renamed {
		s.Title = core.Headline(title)
	}
}

func (s *session) addNote(note core.Note) {
	s.Notes = keepLast(append(slices.Clone(s.Notes), note), maxNotes)
}

func (s *session) work(now time.Time) {
	if s.Phase != core.Working || s.Rested != "" {
		s.Phase = core.Working
		s.TurnAt = now
		s.Result = ""
		s.Steps = 0
		s.Rested = ""
		s.leavesAt = time.Time{}
		s.showStep()
	}
}

func (s *session) askInTerminal(call *openCall, question string) {
	s.inTerminal = true
	s.askedCall = call
	s.Question = core.Headline(question)
}

func (s *session) stopAsking() {
	s.inTerminal = false
	s.askedCall = nil
	s.Question = ""
}

func (s *session) open(call core.Call, subagent string) *openCall {
	opened := &openCall{Call: call.Outline(), subagent: subagent}
	s.calls = keepLast(append(s.calls, opened), maxOpenCalls)
	s.showStep()
	return opened
}

// claim pairs a request with the call that it is about: requests name no call id.
func (s *session) claim(call core.Call, subagent string) *openCall {
	for _, c := range slices.Backward(s.calls) {
		if (!c.asked || c == s.askedCall) && c.is(call, subagent) {
			c.asked = true
			return c
		}
	}
	claimed := s.open(call, subagent)
	claimed.asked = true
	return claimed
}

func (s *session) close(ended func(*openCall) bool) {
	if s.askedCall != nil && ended(s.askedCall) {
		s.stopAsking()
	}
	s.calls = slices.DeleteFunc(s.calls, ended)
	s.showStep()
}

func (s *session) showStep() {
	s.Step = core.Step{}
	if len(s.calls) > 0 {
		last := s.calls[len(s.calls)-1]
		s.Step = core.Step{Kind: last.Kind, Target: last.Target}
	}
}

func (s *session) edited(changes []core.FileChange) {
	for _, change := range changes {
		added, removed := change.Count()
		s.Added += added
		s.Removed += removed
		change.Diff = firstChangedLines(change.Diff)
		change.Path = core.Clip(change.Path, 4<<10)
		s.LatestEdit = &change
	}
}

// firstChangedLines gives a few short lines of diff, from its first change on.
func firstChangedLines(diff string) string {
	var preview strings.Builder
	kept := 0
	for line := range strings.Lines(diff) {
		if kept == 0 && line[0] != '+' && line[0] != '-' {
			continue
		}
		kept++
		if kept > previewLines || line[0] == '@' {
			break
		}
		preview.WriteString(core.Clip(strings.TrimRight(line, "\r\n"), 160) + "\n")
	}
	return preview.String()
}

func (s *session) updatePlan(plan, items []core.PlanItem) {
	plan = slices.Clone(plan)
	for _, item := range items {
		i := slices.IndexFunc(plan, func(known core.PlanItem) bool { return item.ID != "" && known.ID == item.ID })
		switch {
		case i >= 0 && item.Status == core.PlanDeleted:
			plan = slices.Delete(plan, i, i+1)
		case i >= 0:
			plan[i].Text = cmp.Or(core.Headline(item.Text), plan[i].Text)
			plan[i].Status = cmp.Or(item.Status, plan[i].Status)
		case item.Text != "" && item.Status != core.PlanDeleted:
			plan = append(
				plan,
				core.PlanItem{ID: item.ID, Text: core.Headline(item.Text), Status: cmp.Or(item.Status, core.PlanPending)},
			)
			plan = keepLast(plan, maxPlanItems)
		}
	}
	s.Plan = plan
}

func keepLast[T any](items []T, limit int) []T { return items[max(len(items)-limit, 0):] }

// with and without leave names itself untouched.
func with(names []string, name string) []string { return append(without(names, name), name) }

func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == name })
}
