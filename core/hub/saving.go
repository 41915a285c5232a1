package hub

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"skerry/core"
)

const (
	// Journaled changes are saved after saveAfter, or once they take batchSize of memory, or when someone
	// reads the store. A save that is due waits up to saveSlack for an event to go with.
	saveAfter = 2 * time.Second
	saveSlack = 500 * time.Millisecond
	batchSize = 8 << 20
	// A backlog of heavyBacklog means that the store is falling behind, and hooks then wait for it.
	heavyBacklog = 2 * batchSize
	// saveTime is how long a step waits for a save. It is short, since a hook that hears nothing lets its agent act alone.
	saveTime = 500 * time.Millisecond
	// catchUpTime is how long a reader of the store waits for a save.
	catchUpTime = time.Second
	// retryEvery is how often a store that has failed is tried again.
	retryEvery = 2 * time.Second
)

// A Store keeps what the hub must not lose.
type Store interface {
	// Journal quickly makes changes safe from a kill, until they are saved.
	Journal(changes core.StoreBatch) error
	// SealJournal returns the [core.StoreBatch.Journaled] for a batch that has all changes so far.
	SealJournal() uint64
	// ClearJournal drops all that the journal holds.
	ClearJournal() error
	// Save commits changes, all or nothing. After [core.ErrDiskFull] or
	// [core.ErrStoreBusy], the same changes may be saved later.
	Save(changes core.StoreBatch) error
}

// A saver gathers the hub's changes, and has them stored one batch at a time.
type saver struct {
	backlog   backlog   // the changes that have not been passed to the store yet
	saveAt    time.Time // when the backlog is to be passed on
	underWay  *backlog  // the batch that the store is saving, or nil
	startedAt time.Time // when that save began
	saving    sync.WaitGroup
	// unsaved says that there is a backlog or a batch under way. It is read without the lock.
	unsaved atomic.Bool

	retryAt time.Time // when to try again after a failure; zero while the store works
	failure error     // the failure that the user has been told of
}

// due returns when the next batch is to start. Zero means that time alone starts none.
func (s *saver) due() time.Time {
	switch {
	case s.underWay != nil || s.backlog.Empty():
		return time.Time{}
	case !s.retryAt.IsZero():
		return s.retryAt
	}
	return s.saveAt
}

// deadline returns when the next batch is to start even if no event comes.
func (s *saver) deadline() time.Time {
	due := s.due()
	if due.IsZero() || s.failing() {
		return due
	}
	return due.Add(saveSlack)
}

// hurry makes the backlog due now. It returns a channel that is closed once the store has taken or refused all changes
// so far, or nil if the store already has them.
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

// failing reports whether the last save failed, so that it is no use to wait for the next.
func (s *saver) failing() bool { return !s.retryAt.IsZero() }

// markMissed notes that the store is being read without the changes that wait for it.
func (s *saver) markMissed() {
	s.backlog.missed = !s.backlog.Empty()
	if s.underWay != nil {
		s.underWay.missed = true
	}
}

// queueForSaving journals a step's changes and adds them to the backlog. If the journal has failed
// or the store is falling behind, it returns a save to wait for.
func (h *Hub) queueForSaving(changes core.StoreBatch, now time.Time) <-chan struct{} {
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
	journalErr := h.store.Journal(changes)
	keepsUp := journalErr == nil && s.backlog.size < heavyBacklog
	if keepsUp || s.failing() {
		return nil
	}
	return s.hurry(now)
}

func awaitSave(saved <-chan struct{}) { closedWithin(saved, saveTime) }

// closedWithin reports whether signal is closed before the timeout. A nil channel counts as closed.
func closedWithin(signal <-chan struct{}, timeout time.Duration) bool {
	if signal == nil {
		return true
	}
	select {
	case <-signal:
		return true
	case <-time.After(timeout):
		return false
	}
}

func (h *Hub) saveIfDue(now time.Time) {
	due := h.saver.due()
	if !due.IsZero() && !now.Before(due) {
		h.startSaving(now)
	}
}

// startSaving passes the backlog to the store, on a goroutine of its own.
func (h *Hub) startSaving(now time.Time) {
	s := &h.saver
	s.underWay = new(s.backlog)
	s.startedAt = now
	s.backlog = backlog{expected: len(s.underWay.Entries)}
	changes := s.underWay.StoreBatch
	changes.Journaled = h.store.SealJournal()
	s.saving.Go(func() {
		err := h.store.Save(changes)
		h.mu.Lock()
		defer h.mu.Unlock()
		now := time.Now()
		h.saveEnded(err, now)
		if !h.stopped {
			h.finishStep(now)
		}
	})
}

// saveEnded handles the result of the batch that was under way.
func (h *Hub) saveEnded(err error, now time.Time) {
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
	// Saving only sessions' records does not show that a store which refused entries works again.
	if s.failure != nil && (len(batch.Entries) > 0 || core.IsTemporary(s.failure)) {
		s.failure = nil
		h.setProblem(core.Problem{Topic: core.SavingTopic})
	}
	if batch.missed {
		h.announceLateBatch(batch, now)
	}
	if batch.lost > 0 {
		message := core.NewMessage("problem.unsaved", "Number", batch.lost)
		h.setProblem(core.Problem{Topic: "unsaved", Past: true, Message: message})
	}
}

// saveFailed puts a failed batch back in front of the backlog, and tells the user.
func (h *Hub) saveFailed(batch backlog, err error, now time.Time) {
	s := &h.saver
	message := core.MessageOf(err)
	if !core.IsTemporary(err) {
		// An entry that can never be saved must not block all later ones. The sessions' records are kept, or a session that
		// has ended would come back at the next start.
		batch.dropLog()
		message = core.NewMessage("problem.saving", "Cause", err)
	}
	s.retryAt = now.Add(retryEvery)
	batch.missed = true
	s.backlog.release()
	batch.add(s.backlog.StoreBatch)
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

// announceLateBatch has screens read again the timelines that they have read without this batch.
func (h *Hub) announceLateBatch(batch backlog, now time.Time) {
	revised := map[string]bool{}
	for _, entry := range batch.Entries {
		if !revised[entry.Session] {
			revised[entry.Session] = true
			h.state.Apply(core.Event{Kind: core.TimelineRevised, Session: entry.Session, At: now})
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
		slow := s.underWay != nil && now.Sub(s.startedAt) >= catchUpTime
		if slow || s.failing() {
			s.markMissed()
			return
		}
		saved = s.hurry(now)
	})
	if !closedWithin(saved, catchUpTime) {
		_, _ = h.step(func(time.Time) { s.markMissed() })
	}
}

// Unsaved returns a session's record if the store does not have that version yet, or else nil.
func (h *Hub) Unsaved(session string) *core.SessionRecord {
	h.mu.Lock()
	defer h.mu.Unlock()
	record := h.saver.backlog.record(session)
	if record == nil && h.saver.underWay != nil {
		return h.saver.underWay.record(session)
	}
	return record
}

// ForgetPast erases what the hub holds of the past, also in changes that wait to be saved. When it returns, none of
// the erased data can still reach the store.
func (h *Hub) ForgetPast() error {
	var journalErr error
	err := h.do(func(now time.Time) {
		h.state.ForgetPast(now)
		h.saver.backlog.forgetLog()
		if h.saver.backlog.Empty() {
			h.saver.backlog.release() // an empty backlog is never saved, so nobody may wait for it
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
