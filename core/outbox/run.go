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
	// A session that has not stirred this long after a message can be sent the next.
	reactionTime = 45 * time.Second
)

// Run wakes sessions that have a message waiting, and clears out what is old, until ctx ends.
func (o *Outbox) Run(ctx context.Context) {
	snapshots, err := o.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	var waking sync.WaitGroup
	defer waking.Wait()
	o.dropStrayCopies()
	for {
		var alarm <-chan time.Time
		if next := o.advance(ctx, &waking, time.Now()); !next.IsZero() {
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

// advance gives the time at which it next has something to do by itself; zero means never.
func (o *Outbox) advance(ctx context.Context, waking *sync.WaitGroup, now time.Time) (next time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	sessions := o.Hub.Rows()
	for i := range sessions {
		if state := o.states[sessions[i].ID]; state != nil && !sessions[i].Live() {
			state.releaseWaiter()
			delete(o.states, sessions[i].ID)
		}
	}
	next = o.expire(now)
	if o.saveUnsaved() != nil {
		next = core.Earliest(next, now.Add(retryEvery))
	}
	first := map[string]bool{}
	for _, item := range slices.Clone(o.items) {
		if item.State != core.Queued && item.State != core.Unconfirmed {
			continue
		}
		session := o.Hub.Session(item.Session)
		switch {
		case item.State == core.Unconfirmed:
			if session != nil && o.checkRecord(*session, item, waking, now) {
				next = core.Earliest(next, now.Add(retryEvery))
			}
			next = core.Earliest(next, o.warnIfUnconfirmed(session, item, now))
		case item.Kind == core.OutboxNote:
		case session == nil || !session.Live():
			o.fail(item, core.Undelivered, core.NewMessage("talk.ended"))
		case item.Kind != core.OutboxMessage:
		case session.Busy():
			o.setWaitReason(item.ID, nil)
		case o.holdsBack(*session, item):
			o.setWaitReason(item.ID, core.ErrHeld)
		case !first[item.Session]:
			first[item.Session] = true
			next = core.Earliest(next, now.Add(retryEvery))
			state := o.stateOf(item.Session)
			stirred := !state.wokenFrom.Equal(session.ChangedAt) || now.Sub(state.wokenAt) > reactionTime
			if !state.waking && stirred && now.After(state.retryAt) {
				state.waking = true
				waking.Go(func() { o.wake(ctx, *session, state, item.ID) })
			}
		}
	}
	return next
}

// holdsBack reports whether a turn was stopped or failed after a message was queued.
// Whoever stopped it does not want it started again. It needs the lock.
func (o *Outbox) holdsBack(session core.Session, item core.OutboxItem) bool {
	hadTurn := session.ChangedAt.After(item.At) && session.Reports && session.Task != ""
	return hadTurn && (session.State != core.Done || o.stateOf(item.Session).stopped)
}

// setWaitReason says why an item is still queued. It needs the lock.
func (o *Outbox) setWaitReason(id string, why *core.Message) {
	if item, err := o.find(id); err == nil && item.State == core.Queued && !reflect.DeepEqual(item.Why, why) {
		item.Why = why
		o.update(item)
	}
}
