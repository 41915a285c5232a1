package hub

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"skerry/core"
)

const (
	// Journaled changes are saved after this long, or once they take this much memory, or when someone reads the store.
	saveAfter = 2 * time.Second
	saveSlack = 500 * time.Millisecond
	batchSize = 8 << 20
	// Past this size the store is falling behind, and hooks wait for it.
	heavyBacklog = 2 * batchSize
	// saveTime is how long anyone waits for a save. A hook that hears nothing lets its agent act alone.
	saveTime = 500 * time.Millisecond
	// catchUpTime is how long a reader of the store waits for one.
	catchUpTime = time.Second
	// retryEvery is how often a store that has failed is tried again.
	retryEvery = 2 * time.Second
)

// A Store keeps what the hub must not lose.
type Store interface {
	// Journal quickly makes changes safe from a kill, until they are saved.
	Journal(changes core.Changes) error
	// SealJournal gives the [core.Changes.Journaled] of a batch that has all changes so far.
	SealJournal() uint64
	// ClearJournal drops all that the journal holds.
	ClearJournal() error
	// Save commits changes, all or nothing. After [core.ErrDiskFull] or
	// [core.ErrStoreBusy], the same changes may be saved later.
	Save(changes core.Changes) error
}

// A saver gathers the hub's changes, and has them stored one batch at a time.
type saver struct {
	backlog   backlog   // not yet passed on
	saveAt    time.Time // when it is to be
	underWay  *backlog  // passed on, and not yet answered for
	startedAt time.Time
	saving    sync.WaitGroup
	// unsaved says that there is either of them. It is read without the lock.
	unsaved atomic.Bool

	retryAt time.Time
	failure error // that the user has been told of
}

// due says when the next batch is to start; zero means that time alone starts none.
func (s *saver) due() time.Time {
	switch {
	case s.underWay != nil || s.backlog.Empty():
		return time.Time{}
	case !s.retryAt.IsZero():
		return s.retryAt
	}
	return s.saveAt
}

// deadline says when it is to start even if no event comes.
func (s *saver) deadline() time.Time {
	due := s.due()
	if due.IsZero() || s.failing() {
		return due
	}
	return due.Add(saveSlack)
}

// hurry gives a channel that is closed once the store has taken or refused all changes so far, or nil if it has.
func (s *saver) hurry(now time.Time) <-chan struct{} {
	switch {
	case !s.backlog.Empty():
		s.saveAt = now
		return s.backlog.await()
	case s.underWay != nil:
		return s.underWay.await()
	}
	return nil
}

// failing reports whether it is no use to wait for a save.
func (s *saver) failing() bool { return !s.retryAt.IsZero() }

// miss notes that the store is being read without the changes that wait for it.
func (s *saver) miss() {
	s.backlog.missed = !s.backlog.Empty()
	if s.underWay != nil {
		s.underWay.missed = true
	}
}

// keep takes in a step's changes. Unless the journal has them, and the store keeps up, it gives a save to wait for.
func (h *Hub) keep(changes core.Changes, now time.Time) <-chan struct{} {
	if changes.Empty() {
		return nil
	}
	s := &h.saver
	if s.backlog.Empty() {
		s.saveAt = now.Add(saveAfter)
	}
	s.backlog.add(changes)
	s.unsaved.Store(true)
	if s.backlog.size >= batchSize {
		s.saveAt = now
	}
	journaled := h.store.Journal(changes) == nil
	if journaled && s.backlog.size < heavyBacklog || s.failing() {
		return nil
	}
	return s.hurry(now)
}

func awaitSave(saved <-chan struct{}) { closedWithin(saved, saveTime) }

// closedWithin takes a nil channel for a closed one.
func closedWithin(signal <-chan struct{}, patience time.Duration) bool {
	if signal == nil {
		return true
	}
	select {
	case <-signal:
		return true
	case <-time.After(patience):
		return false
	}
}

func (h *Hub) saveIfDue(now time.Time) {
	due := h.saver.due()
	if !due.IsZero() && !now.Before(due) {
		h.startSaving(now)
	}
}

// startSaving makes the backlog the batch that is under way.
func (h *Hub) startSaving(now time.Time) {
	s := &h.saver
	s.underWay = new(s.backlog)
	s.startedAt = now
	s.backlog = backlog{}
	s.backlog.expected = len(s.underWay.Entries)
	changes := s.underWay.Changes
	changes.Journaled = h.store.SealJournal()
	s.saving.Go(func() {
		err := h.store.Save(changes)
		h.mu.Lock()
		defer h.mu.Unlock()
		now := time.Now()
		h.saved(err, now)
		if !h.stopped {
			h.finishStep(now)
		}
	})
}

// saved takes in the result of the batch that was under way.
func (h *Hub) saved(err error, now time.Time) {
	s := &h.saver
	batch := *s.underWay
	s.underWay = nil
	batch.release()
	if err != nil {
		h.saveFailed(batch, err, now)
		return
	}
	s.unsaved.Store(!s.backlog.Empty())
	s.retryAt = time.Time{}
	// Rows alone do not show that a store which refused entries is well again.
	if s.failure != nil && (len(batch.Entries) > 0 || core.IsTemporary(s.failure)) {
		s.failure = nil
		h.setProblem(core.Problem{Topic: core.SavingTopic})
	}
	if batch.missed {
		h.caughtUp(batch, now)
	}
	if batch.lost > 0 {
		message := core.NewMessage("problem.unsaved", "Number", batch.lost)
		h.setProblem(core.Problem{Topic: "unsaved", Past: true, Message: message})
	}
}

func (h *Hub) saveFailed(batch backlog, err error, now time.Time) {
	s := &h.saver
	message := core.MessageOf(err)
	if !core.IsTemporary(err) {
		// An entry that is at fault must not block all later ones. The rows are kept,
		// or a session that has ended would come back at the next start.
		batch.dropLog()
		message = core.NewMessage("problem.saving", "Cause", err)
	}
	s.retryAt = now.Add(retryEvery)
	batch.missed = true
	s.backlog.release()
	batch.add(s.backlog.Changes)
	batch.lost += s.backlog.lost
	s.backlog = batch
	if batch.Empty() {
		s.retryAt = time.Time{} // there is nothing to try again
	}
	if s.failure == nil {
		s.failure = err
		h.setProblem(core.Problem{Topic: core.SavingTopic, Message: message})
	}
}

// caughtUp has screens read the timelines again that a late batch has added to.
func (h *Hub) caughtUp(batch backlog, now time.Time) {
	revised := map[string]bool{}
	for _, entry := range batch.Entries {
		if !revised[entry.Session] {
			revised[entry.Session] = true
			h.state.Apply(core.Event{Kind: core.Revised, Session: entry.Session, At: now})
		}
	}
	h.frame.HistoryVersion++
	h.news = notable
}

// finishSaving waits for the store however long that takes, and tries what is left once more.
func (h *Hub) finishSaving() {
	h.saver.saving.Wait()
	h.mu.Lock()
	if !h.saver.backlog.Empty() {
		h.startSaving(time.Now())
	}
	h.mu.Unlock()
	h.saver.saving.Wait()
}

// CatchUp has the store take all changes so far, so that a query sees them. It gives up
// on a store that is slow or failing, and screens are then told to read again later.
func (h *Hub) CatchUp() {
	s := &h.saver
	if !s.unsaved.Load() {
		return
	}
	var saved <-chan struct{}
	_, _ = h.step(func(now time.Time) {
		if s.failing() || s.underWay != nil && now.Sub(s.startedAt) >= catchUpTime {
			s.miss()
			return
		}
		saved = s.hurry(now)
	})
	if !closedWithin(saved, catchUpTime) {
		_, _ = h.step(func(time.Time) { s.miss() })
	}
}

// Unsaved gives the record of a session if that is newer than the store's, or else nil.
func (h *Hub) Unsaved(session string) *core.SessionRecord {
	h.mu.Lock()
	defer h.mu.Unlock()
	record := h.saver.backlog.record(session)
	if record == nil && h.saver.underWay != nil {
		return h.saver.underWay.record(session)
	}
	return record
}

// ForgetPast erases what the hub holds of the past, also in changes that wait
// to be saved. When it returns, none of that can still reach the store.
func (h *Hub) ForgetPast() error {
	var journalErr error
	err := h.do(func(now time.Time) {
		h.state.ForgetPast(now)
		h.saver.backlog.forgetLog()
		if h.saver.backlog.Empty() {
			h.saver.backlog.release() // it may never be saved now
		}
		if h.saver.underWay != nil {
			h.saver.underWay.forgetLog()
		}
		journalErr = h.store.ClearJournal()
	})
	h.AwaitSaves()
	return errors.Join(err, journalErr)
}

// AwaitSaves returns once the store has taken or refused all changes so far.
func (h *Hub) AwaitSaves() {
	var saved <-chan struct{}
	_, _ = h.step(func(now time.Time) {
		if h.saver.failing() {
			h.saver.retryAt = now
		}
		saved = h.saver.hurry(now)
	})
	if saved != nil {
		<-saved
	}
}
