package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

// Apply takes in one event.
func (s *State) Apply(e core.Event) {
	if s.aside(e) {
		return
	}
	sess := s.sessionFor(e)
	if sess == nil || e.Observed && outdated(sess, e) {
		return
	}
	if e.Kind == core.Streamed && e.At.Sub(sess.HeardAt) < time.Minute {
		sess.Streaming = e.Streaming // too soon stale to be stored
		return
	}
	sess.learn(e.Facts)
	if e.Kind == core.Launching || e.Kind == core.Sensed {
		sess.sensed(e)
		s.touch(sess, e.At)
		return
	}
	sess.firstReport()
	if e.At.After(sess.HeardAt) {
		sess.HeardAt = e.At
	}
	sess.silent = false
	sess.unwarn(silence)
	if !e.Observed && e.Kind != core.Heard && e.Kind != core.AskedInTerminal {
		sess.progressAt = e.At
	}
	s.step(sess, e)
	s.touch(sess, e.At)
}

// sessionFor makes a row at a session's first event, and revives one that was
// resumed. Stragglers from a session that has ended get nil.
func (s *State) sessionFor(e core.Event) *session {
	sess := s.session(e.Session)
	switch {
	case sess != nil && sess.Live():
		return sess
	case e.Observed || e.Kind == core.SessionEnded || e.Kind == core.Sensed || e.Kind == core.Streamed:
		return nil
	case sess == nil:
		sess = &session{}
		sess.ID = e.Session
		sess.StartedAt = e.At
		if earlier := e.Earlier; earlier != nil {
			sess.Title = earlier.Title
			sess.Renamed = earlier.Renamed
			sess.Muted = earlier.Muted
			sess.StartedAt = earlier.StartedAt
			sess.Usage = earlier.Usage
			sess.Added = earlier.Added
			sess.Removed = earlier.Removed
			sess.Hosting = earlier.Hosting
			sess.Transcript = earlier.Transcript
			sess.Relations = earlier.Relations
		}
		s.add(sess)
	case !slices.Contains([]core.EventKind{core.Launching, core.SessionStarted, core.Prompted, core.ToolStarted, core.Asked}, e.Kind):
		return nil
	}
	sess.Phase = core.Idle
	sess.Runner = core.Runner{}
	sess.promptedAt = e.At
	sess.repliedAt = e.At
	sess.dropWarnings()
	sess.Hosting = core.Hosting{Worktree: sess.Hosting.Worktree}
	sess.Link = ""
	sess.Reports = false
	if slices.Contains(
		[]core.EventKind{core.ToolFinished, core.ToolFailed, core.ToolClosed, core.SubagentStarted},
		e.Kind,
	) {
		sess.work(e.At) // first heard of in mid-turn
	}
	return sess
}

// outdated reports whether an agent's record is older than what its hooks have said, or adds nothing.
func outdated(sess *session, e core.Event) bool {
	switch e.Kind {
	case core.SessionEnded:
		return e.Facts.Runner.ID != sess.Runner.ID // it was resumed by another process
	case core.Heard:
		return !e.At.After(sess.HeardAt) && e.Facts.Link == ""
	case core.Resumed:
		return sess.State != core.Waiting
	case core.HooksOver, core.WentOn:
		return !sess.ending(e.At)
	case core.Replied:
		return !e.At.After(sess.repliedAt)
	case core.AskedInTerminal:
		return sess.State != core.Working || !e.At.After(sess.progressAt)
	default:
		if e.Blind && sess.Rested != "" || e.Kind == core.Compacted && sess.Step.Kind != core.CallCompact {
			return true
		}
		return sess.Phase != core.Working && (!e.Corrects || sess.Phase != core.Idle || sess.TurnAt.IsZero()) ||
			e.At.Before(sess.TurnAt) ||
			sess.Parked && e.Kind == core.TurnDone
	}
}

func (s *State) step(sess *session, e core.Event) {
	if e.Subagent != "" && (e.Kind == core.TurnDone || e.Kind == core.TurnFailed || e.Kind == core.Interrupted) {
		e.Kind = core.SubagentStopped // its turn is not the session's
	}
	if endsCompaction(sess, e) {
		s.restAgain(sess, e.At)
		if e.Kind != core.Compacted {
			return
		}
	}
	switch e.Kind {
	case core.SessionStarted:
		s.confirmEnd(sess, e.At)
		sess.leavesAt = time.Time{}
		s.rest(sess, core.Idle, e)
	case core.SessionEnded:
		s.sessionEnded(sess, e)
	case core.HooksOver:
		s.confirmEnd(sess, e.At)
	case core.WentOn:
		sess.goOn(e.At)
	case core.AtPrompt:
		s.atPrompt(sess, e)
	case core.Interrupted:
		s.rest(sess, core.Idle, e)
	case core.TurnFailed:
		s.rest(sess, core.Failed, e)
	case core.TurnDone:
		s.endTurn(sess, e)
	case core.Prompted:
		s.prompted(sess, e)
	case core.ToolStarted:
		s.toolStarted(sess, e)
	case core.ToolFinished, core.ToolFailed, core.ToolClosed:
		s.toolEnded(sess, e)
	case core.Asked:
		s.ask(sess, e)
	case core.AskedInTerminal:
		s.askedInTerminal(sess, e)
	case core.Resumed:
		s.resumed(sess, e)
	case core.PlanSet:
		s.planned(sess, nil, e)
	case core.PlanUpdated:
		s.planned(sess, sess.Plan, e)
	case core.SubagentStarted:
		sess.Subagents = keepLast(with(sess.Subagents, e.Subagent), maxSubagents)
		s.log(e)
	case core.SubagentStopped:
		s.subagentStopped(sess, e)
	case core.Compacting:
		s.compacting(sess, e)
	case core.NotCompacted:
		sess.showStep()
	case core.Compacted:
		sess.showStep()
		s.log(e)
	case core.Replied:
		s.replied(sess, e)
	case core.Streamed:
		sess.Streaming = e.Streaming
	case core.Noted:
		sess.addNote(
			core.Note{ID: e.Request, Title: core.Headline(e.Title), Text: core.Clip(strings.TrimSpace(e.Text), 500), At: e.At},
		)
		e.Request = ""
		s.log(e)
	default:
	}
}

// replied can come after the end of its turn, from an agent's record.
func (s *State) replied(sess *session, e core.Event) {
	if strings.TrimSpace(e.Text) == "" {
		return
	}
	sess.repliedAt = e.At
	switch {
	case e.At.Before(sess.TurnAt):
	case sess.Phase == core.Working:
		sess.replied = e.Text
	case sess.Phase == core.Done:
		sess.Result = core.ReplySummary(e.Text)
	}
	s.log(e)
}

func (s *State) planned(sess *session, from []core.PlanItem, e core.Event) {
	before := sess.Plan
	sess.updatePlan(from, e.Plan)
	if !slices.Equal(before, sess.Plan) && len(sess.Plan) > 0 {
		e.Kind = core.PlanSet
		e.Plan = sess.Plan
		s.log(e)
	}
}

func (s *State) prompted(sess *session, e core.Event) {
	if e.Text == "" {
		sess.goOn(e.At)
	}
	s.confirmEnd(sess, e.At) // the next turn can begin before anything has confirmed the last
	// Some agents report a follow-up that Skerry has already logged, and a guest its first prompt through both sets of hooks.
	twice := e.At.Sub(sess.StartedAt) < time.Second && sess.prompt == core.Digest(e.Text)
	again := sess.Phase == core.Working && sess.Task == core.Headline(e.Text) && !e.FollowUp && (sess.followedUp || twice)
	sess.work(e.At)
	sess.TurnAt = e.At
	sess.Parked = false
	sess.followedUp = e.FollowUp
	if e.Text == "" || again {
		return
	}
	sess.stopAsking()
	sess.beginTurn(e.At)
	sess.Notes = nil
	sess.Stopping = false
	sess.prompt = core.Digest(e.Text)
	sess.Task = core.Headline(e.Text)
	sess.Title = cmp.Or(sess.Title, sess.Task)
	if !slices.ContainsFunc(sess.Plan, func(item core.PlanItem) bool { return item.Status != core.PlanCompleted }) {
		sess.Plan = nil // a finished plan belongs to the last task
	}
	s.log(e)
}

func (s *State) toolStarted(sess *session, e core.Event) {
	if e.Subagent == "" {
		sess.goOn(e.At)
	}
	if e.Subagent != "" && sess.Phase != core.Working {
		// A subagent that outlived its parent's turn; its stop ends the work.
		sess.Subagents = with(sess.Subagents, e.Subagent)
		sess.Parked = true
	}
	sess.work(e.At)
	if sess.askedCall == nil || sess.askedCall.subagent == e.Subagent {
		sess.stopAsking()
	}
	opened := sess.open(e.Call, e.Subagent)
	sess.Steps++
	opened.logged = cmp.Or(e.Call.ID, fmt.Sprint("call-", e.At.UnixNano(), "-", sess.Steps))
	e.Call.ID = opened.logged
	opened.startedAt = e.At
	s.log(e)
}

func (s *State) toolEnded(sess *session, e core.Event) {
	ended := func(c *openCall) bool { return c.is(e.Call, e.Subagent) }
	var logged string
	if at := slices.IndexFunc(sess.calls, func(c *openCall) bool { return ended(c) && c.logged != "" }); at >= 0 {
		if started := sess.calls[at].Call; e.Call.Tool == "" { // its end names only its id
			e.Call = started
		}
		logged = sess.calls[at].logged
		if e.Took == 0 && logged != "" {
			e.Took = e.At.Sub(sess.calls[at].startedAt)
		}
	}
	s.closeCalls(sess, e, ended)
	if sess.askedCall == nil {
		sess.stopAsking()
	}
	if e.Kind == core.ToolClosed {
		return
	}
	e.Call.ID = cmp.Or(e.Call.ID, logged)
	s.log(e)
	s.commandEnded(sess, e, e.Kind == core.ToolFailed)
	if e.Kind == core.ToolFinished && e.Call.Kind == core.CallEdit && !e.Housekeeping {
		sess.edited(e.Call.Changes)
		s.filesTouched(sess, e)
	}
}

func (s *State) askedInTerminal(sess *session, e core.Event) {
	if sess.State == core.Waiting && e.Call.Tool == "" {
		return // a reminder of what is already known
	}
	sess.work(e.At)
	var about *openCall
	if e.Call.Tool != "" {
		about = sess.claim(e.Call, e.Subagent)
	}
	sess.askInTerminal(about, e.Text)
	s.log(core.Event{Kind: e.Kind, Session: e.Session, At: e.At, Text: e.Text})
}

// resumed takes in that the agent had no dialog open at the time of the event.
func (s *State) resumed(sess *session, e core.Event) {
	at := e.At
	for _, r := range s.openRequests(func(r *request) bool {
		return r.session == sess && r.Wait == core.WaitBeside && r.AskedAt.Before(at)
	}) {
		s.settle(r, core.Settlement{Outcome: core.Elsewhere, At: at})
	}
	// A plugin reports in order, but a record can be older than what hooks have said since.
	if !e.Observed || at.After(sess.progressAt) {
		sess.stopAsking()
	}
}

func (s *State) subagentStopped(sess *session, e core.Event) {
	s.closeCalls(sess, e, func(c *openCall) bool { return e.Subagent != "" && c.subagent == e.Subagent })
	if !slices.Contains(sess.Subagents, e.Subagent) {
		return
	}
	sess.Subagents = without(sess.Subagents, e.Subagent)
	s.log(e)
	if sess.Parked && len(sess.Subagents) == 0 && !e.WakesParent {
		s.rest(
			sess,
			core.Done,
			core.Event{Kind: core.TurnDone, Session: e.Session, At: e.At, Text: cmp.Or(sess.Result, e.Text)},
		)
	}
}

// rest ends whatever the session was doing.
func (s *State) rest(sess *session, phase core.State, e core.Event) {
	// Not every agent cancels its question when it is interrupted.
	stopped := e.Kind == core.Interrupted && !e.Observed
	for _, r := range s.openRequests(func(r *request) bool { return r.session == sess && (phase == core.Ended || stopped && r.call == nil) }) {
		s.settle(r, core.Settlement{Outcome: core.Expired, At: e.At})
	}
	if phase != core.Ended {
		sess.Result, sess.AtLimit = core.ReplySummary(
			e.Text,
		), phase == core.Failed &&
			(e.AtLimit || limitWords.MatchString(core.Clip(e.Text, 2<<10)))
	}
	s.closeCalls(sess, e, func(*openCall) bool { return true })
	sess.stopAsking()
	sess.Phase = phase
	sess.Parked = false
	sess.Subagents = nil
	sess.Stopping = false
	sess.Streaming = core.Streaming{}
	sess.replied = ""
	sess.EndingAt = time.Time{}
	sess.Rested = ""
	if phase == core.Done && sess.Evidence.Result == core.TestsFailed {
		e.Warning = core.NewMessage("state.tests-failed")
	}
	s.log(e)
}
