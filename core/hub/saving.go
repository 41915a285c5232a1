package hub

import (
	"time"

	"skerry/core"
)

const (
	// saveTime is how long answers wait for a save. After that they go first,
	// because a hook that hears nothing lets its agent act alone.
	saveTime = 500 * time.Millisecond
	// retryEvery is how often a store that has failed is tried again.
	retryEvery = 2 * time.Second
)

// A Store keeps what the hub must not lose.
type Store interface {
	// Save commits changes, all or nothing. After [core.ErrDiskFull] or
	// [core.ErrStoreBusy], the same changes may be saved later.
	Save(changes core.Changes) error
}

// A saver passes the hub's changes to a goroutine that stores them, one batch at a time.
type saver struct {
	batches chan core.Changes
	results chan error

	backlog  backlog  // not yet passed on
	underWay *backlog // passed on, and not yet answered for
	// late says that screens were told of something in the backlog before it was stored.
	late    bool
	retryAt time.Time
	failure error // that the user has been told of
	// idle holds the channels to close when no batch is under way.
	idle []chan struct{}
}

func newSaver() saver {
	return saver{batches: make(chan core.Changes, 1), results: make(chan error, 1)}
}

// keepSaving runs beside the hub until that has stopped.
func (h *Hub) keepSaving() {
	for batch := range h.saver.batches {
		h.saver.results <- h.store.Save(batch)
	}
}

// commit stores what has changed and then gives the answers. A store that is slow or fails holds none of them up.
func (h *Hub) commit(now time.Time) {
	effects := h.state.TakeEffects()
	h.saver.backlog.add(effects.Changes)
	if !now.Before(h.saver.retryAt) && h.startSaving() {
		select {
		case err := <-h.saver.results:
			h.saved(err)
		case <-time.After(saveTime):
		}
	}
	h.saver.late = h.saver.underWay != nil || !h.saver.backlog.empty()
	for _, answer := range effects.Answers {
		h.answer(answer.Request, answer.Decision)
	}
}

// startSaving reports whether it has passed a batch on.
func (h *Hub) startSaving() bool {
	s := &h.saver
	if s.underWay != nil || s.backlog.empty() {
		return false
	}
	batch := s.backlog
	s.backlog = backlog{}
	s.underWay = &batch
	s.batches <- batch.Changes
	return true
}

// saved takes in the result of the batch that was under way.
func (h *Hub) saved(err error) {
	s := &h.saver
	batch := *s.underWay
	s.underWay = nil
	for _, waiter := range s.idle {
		close(waiter)
	}
	s.idle = nil
	if err != nil {
		h.saveFailed(batch, err)
		return
	}
	s.retryAt = time.Time{}
	// Rows alone do not show that a store which refused entries is well again.
	if s.failure != nil && (len(batch.Entries) > 0 || core.Passing(s.failure)) {
		s.failure = nil
		h.setProblem(core.Problem{Topic: core.SavingTopic})
	}
	if s.late {
		h.caughtUp(batch)
	}
}

func (h *Hub) saveFailed(batch backlog, err error) {
	s := &h.saver
	message := core.MessageOf(err)
	if !core.Passing(err) {
		// An entry that is at fault must not block all later ones. The rows are kept,
		// or a session that has ended would come back at the next start.
		batch = backlog{Changes: core.Changes{Sessions: batch.Sessions}, lost: batch.lost + len(batch.Entries)}
		message = core.Say("problem.saving", "Cause", err)
	}
	s.retryAt = time.Now().Add(retryEvery)
	batch.add(s.backlog.Changes)
	batch.lost += s.backlog.lost
	s.backlog = batch
	if s.failure == nil {
		s.failure = err
		h.setProblem(core.Problem{Topic: core.SavingTopic, Message: message})
	}
}

// caughtUp has screens read the timelines again that a late batch has added to.
func (h *Hub) caughtUp(batch backlog) {
	revised := map[string]bool{}
	for _, entry := range batch.Entries {
		if !revised[entry.Session] {
			revised[entry.Session] = true
			h.state.Apply(core.Event{Kind: core.Revised, Session: entry.Session, At: time.Now()})
		}
	}
	h.frame.HistoryVersion++
	if batch.lost > 0 {
		h.setProblem(core.Problem{Topic: "unsaved", Past: true, Message: core.Say("problem.unsaved", "Number", batch.lost)})
	}
}

// finishSaving waits for the store however long that takes, and tries what is left once more.
func (h *Hub) finishSaving() {
	if h.saver.underWay != nil {
		h.saved(<-h.saver.results)
	}
	if h.startSaving() {
		h.saved(<-h.saver.results)
	}
	close(h.saver.batches)
}

// ForgetPast erases what the hub holds of the past, also in changes that wait
// to be saved. When it returns, none of that can still reach the store.
func (h *Hub) ForgetPast() error {
	err := h.do(func(now time.Time) {
		h.state.ForgetPast(now)
		h.saver.backlog.forgetLog()
		if h.saver.underWay != nil {
			h.saver.underWay.forgetLog()
		}
	})
	h.AwaitSaves()
	return err
}

// AwaitSaves returns once the store has taken or refused all changes so far.
func (h *Hub) AwaitSaves() {
	// A batch that is under way may have another behind it.
	for range 2 {
		idle := make(chan struct{})
		err := h.do(func(time.Time) {
			h.startSaving()
			if h.saver.underWay == nil {
				close(idle)
				return
			}
			h.saver.idle = append(h.saver.idle, idle)
		})
		if err != nil {
			return
		}
		<-idle
	}
}
