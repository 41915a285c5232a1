package outbox

import (
	"context"
	"errors"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/translations"
)

// An agent shows its prompt within this time of its turn's last hook.
const settleTime = 5 * time.Second

// asleep says why the agent's own way cannot wake a session.
func (o *Outbox) asleep(ctx context.Context, session core.Session) *core.Message {
	if session.Hosting.Structured {
		return o.unjoined(session)
	}
	if !session.Reports && session.Hosting.Terminal != "" && session.Transcript == "" {
		return core.NewMessage("talk.notYet")
	}
	if waker, wakes := o.Agents.Named(session.Agent).(adapter.Waker); wakes {
		return waker.Asleep(ctx, o.Host(), session)
	}
	return core.NewMessage("talk.cannotReach")
}

func (o *Outbox) wake(ctx context.Context, session core.Session, l *line, id string) {
	why := o.asleep(ctx, session)
	conversation := o.Conversation(session.ID)
	o.mu.Lock()
	defer o.mu.Unlock()
	defer func() { l.waking = false }()
	agent := o.Agents.Named(session.Agent)
	parcel, err := o.find(id)
	now := o.Hub.Session(session.ID)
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
	waker := o.Agents.Named(session.Agent).(adapter.Waker)
	o.mu.Unlock()
	err := waker.Wake(ctx, o.Host(), session, translations.T("talk.knock"))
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
func (o *Outbox) prompt(
	ctx context.Context,
	session core.Session,
	l *line,
	message core.OutboxItem,
	ownWay bool,
) error {
	agent := o.Agents.Named(session.Agent)
	passage := adapter.AsFollowUp
	if _, isPlugin := agent.(adapter.Plugin); ownWay || isPlugin {
		passage = adapter.AsPrompt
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
	err = agent.(adapter.Waker).Wake(ctx, o.Host(), session, words)
	o.mu.Lock()
	o.afterWake(l, queued, err)
	return nil
}

// afterWake notes how the waking of a session went. Queued is its message as it was before. It needs the lock.
func (o *Outbox) afterWake(l *line, queued core.OutboxItem, err error) {
	parcel, gone := o.find(queued.ID)
	switch {
	case gone != nil:
	case err == nil:
		o.report(givenAsFile(parcel, l.wokenAt)...)
	case errors.Is(err, core.ErrPaneBusy):
		l.wokenFrom = time.Time{}
		queued.Why = core.ErrPaneBusy
		o.update(queued)
		l.retryAt = time.Now().Add(retryEvery)
	case parcel.State == core.Unconfirmed:
		o.fail(parcel, core.Undelivered, core.MessageOf(err)) // unless the agent's record turns out to have it
	}
}
