// Package live is the life cycle of sessions and requests. It reads no clock
// and does no input or output, so a recorded run replays exactly.
package live

import (
	"slices"
	"time"

	"skerry/core"
)

const (
	// An ended session stays in view this long, so that its end can be seen.
	endedFor = 10 * time.Minute
	maxEnded = 20
	// A session whose process is unknown, or shared, is given up after this much silence.
	abandonedAfter = 12 * time.Hour
	// scanEvery is less than clockSlack, so that a clock which was set back is noticed at once.
	scanEvery = time.Second
)

// State is everything that is live.
type State struct {
	sessions []*session // oldest first
	byID     map[string]*session
	requests []*request // open ones, oldest first
	recent   []*request // settled ones, kept to recognise late answers and late news

	limits []core.Limit

	wait    time.Duration
	watched bool
	reach   core.Reach

	effects Effects
	changed []*session
	// stale has the sessions that have changed since [State.TakeRows], and thinned says that any has gone.
	stale   []*session
	thinned bool

	// Going through every session is only needed at due, which may be early.
	due       time.Time
	scannedAt time.Time
}

// Effects are what the world must do after the state has changed: store, then answer.
type Effects struct {
	core.Changes
	Answers []Answer
}

// An Answer goes to whoever is waiting on a request. Each request gets exactly one.
type Answer struct {
	Request  string
	Decision core.Decision
}

// New restores the state from the records of sessions that were live.
func New(records []core.SessionRecord) *State {
	s := &State{byID: map[string]*session{}}
	for _, record := range records {
		// A request in mid-turn died with its hook, so the agent is asking by itself now.
		restored := &session{SessionRecord: record, progressAt: record.HeardAt, repliedAt: record.HeardAt}
		restored.promptedAt = record.TurnAt
		restored.Stopping = false
		restored.Streaming = core.Streaming{}
		restored.inTerminal = record.State == core.Waiting && record.Phase == core.Working
		if !restored.inTerminal {
			restored.State = record.Phase
		}
		s.add(restored)
	}
	return s
}

// SetWait sets how long a request that hides the agent's own dialog lasts.
func (s *State) SetWait(wait time.Duration) { s.wait = wait }

// SetWatched says whether any person can see requests.
func (s *State) SetWatched(watched bool, now time.Time) {
	s.watched = watched
	s.SetReach(s.reach, now)
}

// SetReach holds for the requests that come after it.
func (s *State) SetReach(reach core.Reach, now time.Time) {
	s.reach = reach
	if !s.watched && !reach.ByPhone {
		s.handBack(core.Returned, now, func(r *request) bool { return r.Wait == core.WaitHides })
	}
}

// Tick lets time pass.
func (s *State) Tick(now time.Time) {
	s.handBack(core.Expired, now, func(r *request) bool { return !r.Deadline.IsZero() && !now.Before(r.Deadline) })
	// The clock may have been set, which makes anything due.
	recent := now.Round(0).Sub(s.scannedAt).Abs() < scanEvery
	if recent && (s.due.IsZero() || now.Before(s.due)) {
		return
	}
	s.tickSessions(now)
	s.scannedAt = now.Round(0)
	s.due = s.NextTick()
}

func (s *State) tickSessions(now time.Time) {
	ended := 0
	for _, sess := range s.sessions {
		s.followClock(sess, now)
		if !sess.Live() {
			ended++
		}
	}
	s.remove(func(sess *session) bool {
		if sess.Live() || ended <= maxEnded && now.Before(sess.dueAt()) {
			return false
		}
		ended--
		return true
	})
	for _, sess := range s.sessions {
		if due := sess.dueAt(); sess.Live() && !due.IsZero() && !now.Before(due) {
			s.Apply(core.Event{Kind: core.SessionEnded, Session: sess.ID, At: now})
		}
		s.flagSilence(sess, now)
	}
}

// ForgetPast drops the sessions that are only still shown, and what the others remember of their work.
// A turn that is open keeps its prompt and its step.
func (s *State) ForgetPast(now time.Time) {
	s.remove(func(sess *session) bool { return !sess.Live() })
	for _, sess := range s.sessions {
		sess.Result = ""
		sess.Plan = nil
		sess.Notes = nil
		sess.LatestEdit = nil
		sess.Evidence = core.Evidence{}
		if !sess.Busy() {
			sess.Task = ""
			sess.Step = core.Step{}
		}
		s.touch(sess, now)
	}
}

// NextTick says when [State.Tick] next has something to do; zero means never.
func (s *State) NextTick() time.Time {
	next := s.nextDeadline()
	for _, sess := range s.sessions {
		next = core.Earliest(next, core.Earliest(sess.dueAt(), sess.silentAt()))
	}
	return next
}

// Due is [State.NextTick] without going through the sessions. It may be early, but is never late.
func (s *State) Due() time.Time { return core.Earliest(s.due, s.nextDeadline()) }

func (s *State) nextDeadline() (next time.Time) {
	for _, r := range s.requests {
		next = core.Earliest(next, r.Deadline)
	}
	return next
}

// TakeEffects gives all that has to be done since it was last called.
func (s *State) TakeEffects() Effects {
	effects := s.effects
	for _, sess := range s.changed {
		effects.Sessions = append(effects.Sessions, sess.SessionRecord)
		sess.unstored = false
	}
	s.effects = Effects{}
	s.changed = s.changed[:0]
	return effects
}

// session finds one that is about to be changed.
func (s *State) session(id string) *session {
	sess := s.byID[id]
	if sess != nil {
		s.markStale(sess)
	}
	return sess
}

func (s *State) add(sess *session) {
	s.sessions = append(s.sessions, sess)
	s.byID[sess.ID] = sess
	s.markStale(sess)
}

func (s *State) remove(goes func(*session) bool) {
	s.sessions = slices.DeleteFunc(s.sessions, func(sess *session) bool {
		if !goes(sess) {
			return false
		}
		delete(s.byID, sess.ID)
		s.thinned = true
		return true
	})
}

// touch works out what the session shows, and marks it for storing.
func (s *State) touch(sess *session, now time.Time) {
	s.markStale(sess)
	state := sess.Phase
	if sess.inTerminal || slices.ContainsFunc(s.requests, func(r *request) bool { return r.session == sess }) {
		state = core.Waiting
	}
	if state != sess.State {
		if waited := now.Sub(sess.ChangedAt); sess.State == core.Waiting && waited > 0 {
			s.log(core.Event{Kind: core.Waited, Session: sess.ID, At: now, Took: waited})
		}
		sess.State = state
		sess.ChangedAt = now
		sess.Dismissed = false
	}
	if !sess.unstored {
		sess.unstored = true
		s.changed = append(s.changed, sess)
	}
	s.due = core.Earliest(s.due, core.Earliest(sess.dueAt(), sess.silentAt()))
	if !sess.Live() || sess.HeardAt.Sub(s.scannedAt) >= clockSlack {
		s.scannedAt = time.Time{} // there may be too many that have ended, or its time may be ahead
	}
}
