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
	stirTime = 45 * time.Second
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
		if next := o.tend(ctx, &waking, time.Now()); !next.IsZero() {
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

// tend gives the time at which it next has something to do by itself; zero means never.
func (o *Outbox) tend(ctx context.Context, waking *sync.WaitGroup, now time.Time) (next time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	sessions := o.Hub.Rows()
	for i := range sessions {
		if l := o.lines[sessions[i].ID]; l != nil && !sessions[i].Live() {
			l.release()
			delete(o.lines, sessions[i].ID)
		}
	}
	next = o.expire(now)
	if o.saveUnsaved() != nil {
		next = core.Earliest(next, now.Add(retryEvery))
	}
	first := map[string]bool{}
	for _, p := range slices.Clone(o.parcels) {
		if p.State != core.Queued && p.State != core.Unconfirmed {
			continue
		}
		session := o.Hub.Session(p.Session)
		switch {
		case p.State == core.Unconfirmed:
			if session != nil && o.consult(*session, p, waking, now) {
				next = core.Earliest(next, now.Add(retryEvery))
			}
			next = core.Earliest(next, o.doubt(session, p, now))
		case p.Kind == core.OutboxNote:
		case session == nil || !session.Live():
			o.fail(p, core.Undelivered, core.NewMessage("talk.ended"))
		case p.Kind != core.OutboxMessage:
		case session.Busy():
			o.explain(p.ID, nil)
		case o.holdsBack(*session, p):
			o.explain(p.ID, core.ErrHeld)
		case !first[p.Session]:
			first[p.Session] = true
			next = core.Earliest(next, now.Add(retryEvery))
			l := o.line(p.Session)
			stirred := !l.wokenFrom.Equal(session.ChangedAt) || now.Sub(l.wokenAt) > stirTime
			if !l.waking && stirred && now.After(l.retryAt) {
				l.waking = true
				waking.Go(func() { o.wake(ctx, *session, l, p.ID) })
			}
		}
	}
	return next
}

// holdsBack reports whether a turn was stopped or failed after a message was queued.
// Whoever stopped it does not want it started again. It needs the lock.
func (o *Outbox) holdsBack(session core.Session, p core.OutboxItem) bool {
	hadTurn := session.ChangedAt.After(p.At) && session.Reports && session.Task != ""
	return hadTurn && (session.State != core.Done || o.line(p.Session).stopped)
}

// explain says why a parcel is still queued. It needs the lock.
func (o *Outbox) explain(id string, why *core.Message) {
	if p, err := o.find(id); err == nil && p.State == core.Queued && !reflect.DeepEqual(p.Why, why) {
		p.Why = why
		o.update(p)
	}
}
