package talk

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/translations"
)

const (
	retryEvery = 2 * time.Second
	// A session that has not stirred this long after a message can be sent the next.
	stirTime = 45 * time.Second
	// An agent shows its prompt within this time of its turn's last hook.
	settleTime = 5 * time.Second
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
	sessions := o.hub.Latest().Sessions
	for i := range sessions {
		if l := o.lines[sessions[i].ID]; l != nil && !sessions[i].Live() {
			l.release()
			delete(o.lines, sessions[i].ID)
		}
	}
	next = o.expire(now)
	if !o.saveUnsaved() {
		next = earliest(next, now.Add(retryEvery))
	}
	first := map[string]bool{}
	for _, p := range slices.Clone(o.parcels) {
		if p.State != core.Queued && p.State != core.Unconfirmed {
			continue
		}
		session := o.hub.Session(p.Session)
		switch {
		case p.State == core.Unconfirmed:
			if session != nil && o.consult(*session, p, waking, now) {
				next = earliest(next, now.Add(retryEvery))
			}
			next = earliest(next, o.doubt(session, p, now))
		case p.Kind == core.NoteParcel:
		case session == nil || !session.Live():
			o.fail(p, core.Undelivered, core.Say("talk.ended"))
		case p.Kind != core.MessageParcel:
		case session.Busy():
			o.explain(p.ID, nil)
		case o.holdsBack(*session, p):
			o.explain(p.ID, core.ErrHeld)
		case !first[p.Session]:
			first[p.Session] = true
			next = earliest(next, now.Add(retryEvery))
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

// earliest takes the zero time for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// holdsBack reports whether a turn was stopped or failed after a message was queued.
// Whoever stopped it does not want it started again. It needs the lock.
func (o *Outbox) holdsBack(session core.Session, p core.Parcel) bool {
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
	agent := o.agents.Named(session.Agent)
	parcel, err := o.find(id)
	now := o.hub.Session(session.ID)
	switch {
	case err != nil || parcel.State != core.Queued || now == nil || !now.ChangedAt.Equal(session.ChangedAt):
		return
	case why != nil && l.waiter == nil:
		o.explain(id, why)
		return
	case why != nil && l.passedOver == id && time.Since(session.ChangedAt) < settleTime:
	case why == nil && !session.Hosting.Structured && l.knockedFor != id && onlyAsFollowUp(agent, parcel):
		err = o.knock(ctx, session, l, id)
	case !session.Hosting.Structured:
		err = o.prompt(ctx, session, l, parcel, why == nil)
	case conversation != nil:
		l.forgetStop()
		err = o.say(ctx, conversation, parcel)
	}
	if err != nil {
		o.explain(id, core.MessageOf(err))
	}
}

// knock starts a turn whose end takes a message, which stays queued until then.
// It needs the lock, which it lets go of meanwhile.
func (o *Outbox) knock(ctx context.Context, session core.Session, l *line, id string) error {
	l.forgetStop()
	waker := o.agents.Named(session.Agent).(core.Waker)
	o.mu.Unlock()
	err := waker.Wake(ctx, o.Launcher.LoginHost(), session, translations.T("talk.knock"))
	o.mu.Lock()
	if errors.Is(err, core.ErrPaneBusy) {
		l.retryAt = time.Now().Add(retryEvery)
		return err
	}
	l.knockedFor = id
	l.wokenFrom = session.ChangedAt
	l.wokenAt = time.Now()
	return err
}

// prompt wakes a session in its agent's own way, or else through the hook that waits.
// An error means that the message is still queued. It needs the lock, which it lets go of meanwhile.
func (o *Outbox) prompt(ctx context.Context, session core.Session, l *line, message core.Parcel, ownWay bool) error {
	agent := o.agents.Named(session.Agent)
	passage := core.AsFollowUp
	if _, isPlugin := agent.(core.Plugin); ownWay || isPlugin {
		passage = core.AsPrompt
	}
	queued := message
	words, err := o.word(&message, through(agent, passage))
	if err == nil {
		err = o.markSent(message)
	}
	if err != nil {
		return err
	}
	l.wokenFrom = session.ChangedAt
	l.wokenAt = time.Now()
	l.forgetStop()
	if !ownWay {
		l.order(words)
		o.report(givenAsFile(message, l.wokenAt)...)
		return nil
	}
	o.mu.Unlock()
	err = agent.(core.Waker).Wake(ctx, o.Launcher.LoginHost(), session, words)
	o.mu.Lock()
	parcel, gone := o.find(message.ID)
	switch {
	case gone != nil:
	case err == nil:
		o.report(givenAsFile(message, l.wokenAt)...)
	case errors.Is(err, core.ErrPaneBusy):
		l.wokenFrom = time.Time{}
		queued.Why = core.ErrPaneBusy
		o.update(queued)
		l.retryAt = time.Now().Add(retryEvery)
	case parcel.State == core.Unconfirmed:
		o.fail(parcel, core.Undelivered, core.MessageOf(err)) // unless the agent's record turns out to have it
	}
	return nil
}
