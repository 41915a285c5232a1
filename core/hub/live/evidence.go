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
	maxTouched = 2000 // files that are remembered for each session
	maxCounted = 64   // calls whose outcome is remembered as counted
	// A command is flagged after failuresInARow failures with no edit in between, or failuresInATurn in all.
	// The second is higher because failing, editing and trying again is ordinary work.
	failuresInARow  = 3
	failuresInATurn = 6
	// Two sessions clash if they change one file within clashTime.
	clashTime = time.Hour
	// A working session is flagged after silentAfter without a sign of life.
	silentAfter = 10 * time.Minute
	// stampLag is how far the clock that stamps files may lag.
	stampLag = 10 * time.Millisecond
)

// activity is what a session has lately done. Its [core.Evidence] and its warnings are made from this.
type activity struct {
	promptedAt      time.Time            // when the user's latest prompt came
	touched         map[string]time.Time // when the session last changed each file
	touchedInTurn   map[string]bool      // the files changed since promptedAt
	failures        map[string]failures  // by the key of a command's warning
	countedCalls    []string             // the ids of the calls whose outcome has been counted
	testCall        string               // the id of the latest call that ran tests
	warnedOfSilence bool
}

// failures counts how often one command has failed.
type failures struct{ inARow, inTurn int }

func (sess *session) beginTurn(at time.Time) {
	sess.promptedAt = at
	sess.touchedInTurn = nil
	sess.failures = nil
	sess.Evidence.Files = 0
	sess.Evidence.Undone = core.Undo{}
}

// correctFileCount lowers the count of files to what the turn's list of changes has. A rename touches two paths and a
// temporary file touches one, but the list has one row for the first and none for the second.
func (sess *session) correctFileCount(counted core.TurnCount) {
	if !counted.Began.IsZero() && counted.Began.Sub(sess.promptedAt).Abs() < stampLag {
		sess.Evidence.Files = min(sess.Evidence.Files, counted.Files)
	}
}

// commandEnded records how a command ended. It may hear of one call twice: from the hook and,
// with the exit status, from the agent's records.
func (s *State) commandEnded(sess *session, e core.Event, failed bool) {
	if e.Call.Kind != core.CallRun {
		return
	}
	mayNotHaveRun := failed && e.Unsure
	counted := e.Call.ID != "" && slices.Contains(sess.countedCalls, e.Call.ID)
	if mayNotHaveRun || counted {
		return
	}
	sess.recordTestRun(e, failed)
	if !e.Unsure {
		sess.countedCalls = keepLast(append(sess.countedCalls, e.Call.ID), maxCounted)
		s.countFailure(sess, e, failed)
	}
}

// recordTestRun updates the evidence if the command that has ended is the session's latest run of tests.
func (sess *session) recordTestRun(e core.Event, failed bool) {
	run := shell.FindTestRun(e.Call.Command)
	if !run.Runs {
		return
	}
	sameCall := e.Call.ID != "" && e.Call.ID == sess.testCall
	if !sameCall && e.At.Before(sess.Evidence.TestedAt) {
		return
	}
	sess.testCall = e.Call.ID
	sess.Evidence.Test = e.Call.Target
	switch {
	case !e.Unsure && failed && run.FailureCounts:
		sess.Evidence.Result = core.TestsFailed
	case !e.Unsure && !failed && run.SuccessCounts:
		sess.Evidence.Result = core.TestsPassed
	default:
		sess.Evidence.Result = core.TestsUnknown
	}
	if sameCall {
		return
	}
	sess.Evidence.TestedAt = e.At
	if run.Followed { // what came after the tests may have changed files, so they are dated at the call's start
		sess.Evidence.TestedAt = e.At.Add(-e.Took)
	}
}

// countFailure warns of a command that keeps failing, and takes the warning back when the command succeeds.
func (s *State) countFailure(sess *session, e core.Event, failed bool) {
	key := "failing" + core.Digest(strings.TrimSpace(e.Call.Command))
	if !failed {
		delete(sess.failures, key)
		sess.clearWarning(key)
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
		warning := core.NewMessage("warning.failing", "Command", e.Call.Target, "Times", count.inTurn)
		s.warn(sess, key, warning, e.At)
	}
}

// filesTouched records that a session has changed files, and warns if another session is changing them too.
func (s *State) filesTouched(sess *session, e core.Event) {
	paths := e.Paths(maxTouched)
	if len(paths) == 0 {
		return
	}
	if e.At.After(sess.Evidence.EditedAt) {
		sess.Evidence.EditedAt = e.At
	}
	for key, count := range sess.failures {
		sess.failures[key] = failures{inTurn: count.inTurn} // an edit ends each run of failures
	}
	if sess.touched == nil || len(sess.touched) > maxTouched {
		sess.touched = map[string]time.Time{}
	}
	if sess.touchedInTurn == nil {
		sess.touchedInTurn = map[string]bool{}
	}
	inThisTurn := !e.At.Before(sess.promptedAt.Add(-stampLag))
	known := len(sess.touchedInTurn)
	for _, path := range paths {
		sess.touched[path] = e.At
		if inThisTurn && len(sess.touchedInTurn) < maxTouched {
			sess.touchedInTurn[path] = true
		}
	}
	if len(sess.touchedInTurn) > known { // hearing of a file again must not undo a correction
		sess.Evidence.Files = max(sess.Evidence.Files, len(sess.touchedInTurn))
	}
	for _, other := range s.sessions {
		if other != sess && other.Live() && sess.Live() {
			s.lookForClash(sess, other, paths, e.At)
		}
	}
}

// lookForClash warns both sessions if other has lately changed one of paths. It stops at the
// first such file, so that a formatter which touches hundreds makes one warning.
func (s *State) lookForClash(sess, other *session, paths []string, now time.Time) {
	for _, path := range paths {
		at, both := other.touched[path]
		if !both || now.Sub(at) > clashTime {
			continue
		}
		delete(other.touched, path) // no further warning until the other session changes the file again
		s.warnOfClash(sess, other, path, now)
		s.warnOfClash(other, sess, path, now)
		return
	}
}

// warnOfClash tells sess that other is changing the same file.
func (s *State) warnOfClash(sess, other *session, path string, now time.Time) {
	name := path
	if files.Within(path, sess.Root) {
		name, _ = filepath.Rel(sess.Root, path)
	}
	title := cmp.Or(other.Title, other.Project)
	warning := core.NewMessage("warning.clash", "File", name, "Agent", other.Label, "Title", title)
	s.warn(sess, "clash"+other.ID+path, warning, now)
}

// silentAt returns when a session is to be flagged for its silence. Zero means never.
func (sess *session) silentAt() time.Time {
	if sess.State != core.Working || sess.warnedOfSilence {
		return time.Time{}
	}
	if sess.ChangedAt.After(sess.HeardAt) {
		return sess.ChangedAt.Add(silentAfter)
	}
	return sess.HeardAt.Add(silentAfter)
}

// silenceKey is the key of the warning that a session is silent.
const silenceKey = "silence"

func (s *State) flagSilence(sess *session, now time.Time) {
	if hasCome(sess.silentAt(), now) {
		sess.warnedOfSilence = true
		warning := core.NewMessage("warning.silent", "Minutes", int(silentAfter.Minutes()))
		s.warn(sess, silenceKey, warning, now)
	}
}

// warningID returns the id of a session's note for a warning. The key tells the session's warnings apart.
func warningID(sess *session, key string) string { return core.Digest(sess.ID, key)[:16] }

// warn adds a warning to a session's notes, unless the note for that key is still there.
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

func (sess *session) clearWarning(key string) {
	if len(sess.Notes) > 0 {
		id := warningID(sess, key)
		sess.Notes = slices.DeleteFunc(slices.Clone(sess.Notes), func(note core.Note) bool { return note.ID == id })
	}
}

// dropWarnings drops a session's warnings once the run that they were about is over.
func (sess *session) dropWarnings() {
	sess.Notes = slices.DeleteFunc(slices.Clone(sess.Notes), func(note core.Note) bool { return note.Warning != nil })
}
