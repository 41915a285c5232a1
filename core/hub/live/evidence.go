package live

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/rules/shell"
	"skerry/platform/files"
)

const (
	maxTouched = 2000
	maxJudged  = 64
	// A command that fails this often is flagged. With edits in between, that is ordinary work for longer.
	failuresInARow  = 3
	failuresInATurn = 6
	// Two sessions clash if they change one file within this time.
	clashTime   = time.Hour
	silentAfter = 10 * time.Minute
	stampLag    = 10 * time.Millisecond // files are stamped by a clock that lags
)

// A record is what a session has lately done, for evidence and warnings.
type record struct {
	promptedAt time.Time
	touched    map[string]time.Time
	inTurn     map[string]bool
	failures   map[string]failures
	judged     []string // the calls whose outcome has been counted
	testCall   string
	silent     bool
}

type failures struct{ inARow, inTurn int }

func (sess *session) beginTurn(at time.Time) {
	sess.promptedAt = at
	sess.inTurn = nil
	sess.failures = nil
	sess.Evidence.Files = 0
}

// commandEnded may hear of one call twice: from its hook and, with its exit status, from the agent's records.
func (s *State) commandEnded(sess *session, e core.Event, failed bool) {
	call := e.Call
	if call.Kind != core.CallRun || failed && e.Unsure || call.ID != "" && slices.Contains(sess.judged, call.ID) {
		return
	}
	again := call.ID != "" && call.ID == sess.testCall
	if run := shell.Tests(call.Command); run.Runs && (again || !e.At.Before(sess.Evidence.TestedAt)) {
		result := core.TestsUnknown
		if !e.Unsure && failed && run.FailureCounts {
			result = core.TestsFailed
		} else if !e.Unsure && !failed && run.SuccessCounts {
			result = core.TestsPassed
		}
		sess.Evidence.Test = call.Target
		sess.Evidence.Result = result
		sess.testCall = call.ID
		if !again {
			sess.Evidence.TestedAt = e.At
		}
		if !again && run.Followed {
			sess.Evidence.TestedAt = e.At.Add(-e.Took)
		}
	}
	if !e.Unsure {
		sess.judged = keepLast(append(sess.judged, call.ID), maxJudged)
		s.countFailure(sess, e, failed)
	}
}

func (s *State) countFailure(sess *session, e core.Event, failed bool) {
	key := "failing" + core.Digest(strings.TrimSpace(e.Call.Command))
	if !failed {
		delete(sess.failures, key)
		sess.unwarn(key)
		return
	}
	if sess.failures == nil || len(sess.failures) > maxTouched {
		sess.failures = map[string]failures{}
	}
	count := sess.failures[key]
	count.inARow++
	count.inTurn++
	sess.failures[key] = count
	if count.inARow == failuresInARow || count.inTurn == failuresInATurn {
		s.warn(sess, key, core.NewMessage("warning.failing", "Command", e.Call.Target, "Times", count.inTurn), e.At)
	}
}

func (s *State) filesTouched(sess *session, e core.Event) {
	paths := e.Paths(maxTouched)
	if len(paths) == 0 {
		return
	}
	if e.At.After(sess.Evidence.EditedAt) {
		sess.Evidence.EditedAt = e.At
	}
	for key, count := range sess.failures {
		sess.failures[key] = failures{inTurn: count.inTurn}
	}
	if sess.touched == nil || len(sess.touched) > maxTouched {
		sess.touched = map[string]time.Time{}
	}
	if sess.inTurn == nil {
		sess.inTurn = map[string]bool{}
	}
	for _, path := range paths {
		sess.touched[path] = e.At
		if len(sess.inTurn) < maxTouched && !e.At.Before(sess.promptedAt.Add(-stampLag)) {
			sess.inTurn[path] = true
		}
	}
	sess.Evidence.Files = max(sess.Evidence.Files, len(sess.inTurn))
	for _, other := range s.sessions {
		if other != sess && other.Live() && sess.Live() {
			s.lookForClash(sess, other, paths, e.At)
		}
	}
}

// lookForClash names one file, so that a formatter which touches hundreds makes one warning.
func (s *State) lookForClash(sess, other *session, paths []string, now time.Time) {
	for _, path := range paths {
		at, both := other.touched[path]
		if !both || now.Sub(at) > clashTime {
			continue
		}
		delete(other.touched, path) // until it changes the file again
		for _, pair := range [][2]*session{{sess, other}, {other, sess}} {
			name := path
			if files.Within(path, pair[0].Root) {
				name, _ = filepath.Rel(pair[0].Root, path)
			}
			s.warn(
				pair[0],
				"clash"+pair[1].ID+path,
				core.NewMessage(
					"warning.clash",
					"File",
					name,
					"Agent",
					pair[1].Label,
					"Title",
					cmp.Or(pair[1].Title, pair[1].Project),
				),
				now,
			)
		}
		return
	}
}

// silentAt says when a session is to be flagged for its silence; zero means never.
func (sess *session) silentAt() time.Time {
	if sess.State != core.Working || sess.silent {
		return time.Time{}
	}
	if sess.ChangedAt.After(sess.HeardAt) {
		return sess.ChangedAt.Add(silentAfter)
	}
	return sess.HeardAt.Add(silentAfter)
}

const silence = "silence"

func (s *State) flagSilence(sess *session, now time.Time) {
	if due := sess.silentAt(); !due.IsZero() && !now.Before(due) {
		sess.silent = true
		s.warn(sess, silence, core.NewMessage("warning.silent", "Minutes", int(silentAfter.Minutes())), now)
	}
}

func warningID(sess *session, key string) string { return core.Digest(sess.ID, key)[:16] }

// warn adds a note, unless the one for that key is still up.
func (s *State) warn(sess *session, key string, warning *core.Message, now time.Time) {
	id := warningID(sess, key)
	if slices.ContainsFunc(sess.Notes, func(note core.Note) bool { return note.ID == id }) {
		return
	}
	sess.addNote(core.Note{ID: id, Text: warning.Error(), Warning: warning, At: now})
	sess.Revision++
	s.log(core.Event{Kind: core.Warned, Session: sess.ID, At: now, Warning: warning})
	s.touch(sess, now)
}

func (sess *session) unwarn(key string) {
	if len(sess.Notes) > 0 {
		id := warningID(sess, key)
		sess.Notes = slices.DeleteFunc(slices.Clone(sess.Notes), func(note core.Note) bool { return note.ID == id })
	}
}
