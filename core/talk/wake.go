package talk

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
	snapshots, err := o.hub.Watch(ctx, core.Program)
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
	snapshot := o.hub.Latest()
	for id, l := range o.lines {
		if session := snapshot.Session(id); session != nil && !session.Live() {
			l.release()
			delete(o.lines, id)
		}
	}
	next = o.expire(now)
	first := map[string]bool{}
	for _, p := range slices.Clone(o.parcels) {
		session := snapshot.Session(p.Session)
		switch {
		case p.State == core.Unconfirmed && session != nil && o.consult(*session, p, waking, now):
			next = now.Add(retryEvery)
		case p.State != core.Queued || p.Kind == core.NoteParcel:
		case session == nil || !session.Live():
			p.State, p.Why = core.Undelivered, core.Say("talk.ended")
			_ = o.put(p) // it is tried again at the next change
		case p.Kind != core.MessageParcel:
		case session.Busy():
			o.explain(p.ID, nil)
		case session.ChangedAt.After(p.At) && session.Reports && session.Task != "" && (session.State != core.Done || o.line(p.Session).stopped):
			o.explain(p.ID, core.ErrHeld) // whoever stopped it does not want it started again
		case !first[p.Session]:
			first[p.Session], next = true, now.Add(retryEvery)
			l := o.line(p.Session)
			if !l.waking && (!l.wokenFrom.Equal(session.ChangedAt) || now.Sub(l.wokenAt) > stirTime) {
				l.waking = true
				waking.Go(func() { o.wake(ctx, *session, l, p.ID) })
			}
		}
	}
	return next
}

// explain says why a parcel is where it is. It needs the lock.
func (o *Outbox) explain(id string, why *core.Message) {
	if p, err := o.find(id); err == nil && p.State != core.Delivered && !reflect.DeepEqual(p.Why, why) {
		p.Why = why
		_ = o.put(p) // only the explanation is lost
	}
}

// asleep says why the agent's own way cannot wake a session.
func (o *Outbox) asleep(ctx context.Context, session core.Session) *core.Message {
	if session.Hosting.Structured {
		return o.unjoined(session)
	}
	if !session.Reports && session.Hosting.Terminal != "" && session.Transcript == "" {
		return core.Say("talk.notYet")
	}
	if waker, wakes := o.agents.Named(session.Agent).(core.Waker); wakes {
		return waker.Asleep(ctx, o.Launcher.LoginHost(), session)
	}
	return core.Say("talk.cannotReach")
}

func (o *Outbox) wake(ctx context.Context, session core.Session, l *line, id string) {
	why, conversation := o.asleep(ctx, session), o.Launcher.Conversation(session.ID)
	o.mu.Lock()
	defer o.mu.Unlock()
	defer func() { l.waking = false }()
	parcel, err := o.find(id)
	now := o.hub.Latest().Session(session.ID)
	switch {
	case err != nil || parcel.State != core.Queued || now == nil || !now.ChangedAt.Equal(session.ChangedAt):
		return
	case why != nil && l.waiter == nil:
		o.explain(id, why)
		return
	case session.Hosting.Structured:
		if l.halting, l.stopped = false, false; conversation != nil {
			_ = o.say(ctx, conversation, parcel) // the parcel says what became of it
		}
		return
	case o.markSent(parcel) != nil:
		return
	}
	if l.wokenFrom, l.wokenAt, l.halting, l.stopped = session.ChangedAt, time.Now(), false, false; why != nil {
		l.order(parcel.Text)
		return
	}
	o.mu.Unlock()
	err = o.agents.Named(session.Agent).(core.Waker).Wake(ctx, o.Launcher.LoginHost(), session, parcel.Text)
	o.mu.Lock()
	if parcel, gone := o.find(id); err != nil && gone == nil && parcel.State == core.Unconfirmed {
		parcel.State, parcel.Why = core.Undelivered, core.MessageOf(err) // unless the agent's record turns out to have it
		_ = o.put(parcel)
	}
}
