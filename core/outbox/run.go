package outbox

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"skerry/core"
)

const (
	retryEvery = 2 * time.Second
	// A session that has not reacted to a message within reactionTime can be sent the next one.
	reactionTime = 45 * time.Second
)

// Run wakes sessions that have a message waiting, and clears out what is old, until ctx ends.
func (o *Outbox) Run(ctx context.Context) {
	snapshots, err := o.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	var tasks sync.WaitGroup
	defer tasks.Wait()
	o.dropStrayCopies()
	for {
		var alarm <-chan time.Time
		if next := o.advance(ctx, &tasks, time.Now()); !next.IsZero() {
			alarm = time.After(time.Until(next))
		}
		select {
		case <-alarm:
		case _, open := <-snapshots:
			if !open {
				return
			}
		}
	}
}

// advance does what is due for every item, and returns when to call it again even if no session changes, or zero.
// Slow work runs in tasks.
func (o *Outbox) advance(ctx context.Context, tasks *sync.WaitGroup, now time.Time) time.Time {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.forgetEndedSessions()
	retryAt := now.Add(retryEvery)
	next := o.expire(now)
	if err := o.saveUnsaved(); err != nil {
		next = core.Earliest(next, retryAt)
	}
	tried := map[string]bool{} // by session, since only the oldest message may wake it
	for _, item := range slices.Clone(o.items) {
		if item.State != core.Queued && item.State != core.Unconfirmed {
			continue
		}
		session := o.Hub.Session(item.Session)
		switch {
		case item.State == core.Unconfirmed:
			if session != nil && o.checkRecord(*session, item, tasks, now) {
				next = core.Earliest(next, retryAt)
			}
			next = core.Earliest(next, o.warnIfUnconfirmed(session, item, now))
		case item.Kind == core.OutboxNote:
			// A note waits for the next turn, even if its session has ended.
		case session == nil || !session.Live():
			o.fail(item, core.Undelivered, core.NewMessage("talk.ended"))
		case item.Kind != core.OutboxMessage:
			// Files and folders never wake a session.
		case session.Busy():
			o.setWaitReason(item.ID, nil)
		case o.holdsBack(*session, item):
			o.setWaitReason(item.ID, core.ErrHeld)
		case !tried[item.Session]:
			tried[item.Session] = true
			next = core.Earliest(next, retryAt)
			state := o.stateOf(item.Session)
			if state.readyToWake(session, now) {
				state.waking = true
				tasks.Go(func() { o.wake(ctx, *session, state, item.ID) })
			}
		}
	}
	return next
}

// forgetEndedSessions drops the state of the sessions that have ended. The caller holds the lock.
func (o *Outbox) forgetEndedSessions() {
	for _, session := range o.Hub.Rows() {
		if state := o.states[session.ID]; state != nil && !session.Live() {
			state.releaseWaiter()
			delete(o.states, session.ID)
		}
	}
}

// readyToWake reports whether an idle session may be sent a message now. The caller holds the lock.
func (state *sessionState) readyToWake(session *core.Session, now time.Time) bool {
	reacted := !state.wokenFrom.Equal(session.ChangedAt)
	waitedEnough := now.Sub(state.wokenAt) > reactionTime
	return !state.waking && (reacted || waitedEnough) && now.After(state.retryAt)
}

// holdsBack reports whether a turn was stopped or failed after a message was queued.
// Whoever stopped the turn does not want the message to start another. The caller holds the lock.
func (o *Outbox) holdsBack(session core.Session, item core.OutboxItem) bool {
	state := o.stateOf(item.Session)
	if state.resumedFor == item.ID && !state.stopped { // an agent that starts up changes its state without a turn
		return false
	}
	hadTurn := session.ChangedAt.After(item.At) && session.HasReported && session.Task != ""
	return hadTurn && (session.State != core.Done || state.stopped)
}

// setWaitReason records why an item is still queued. The caller holds the lock.
func (o *Outbox) setWaitReason(id string, why *core.Message) {
	item, err := o.find(id)
	if err != nil || item.State != core.Queued || reflect.DeepEqual(item.Why, why) {
		return
	}
	item.Why = why
	o.update(item)
}
