package outbox

import (
	"context"
	"errors"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/translations"
)

// An agent shows its prompt within settleTime of its turn's last hook.
const settleTime = 5 * time.Second

// whyCannotWake says why a session cannot be woken directly, without a waiting hook. It returns nil if it can.
func (o *Outbox) whyCannotWake(ctx context.Context, session core.Session) *core.Message {
	if session.Hosting.Structured {
		return o.whyNotConnected(session)
	}
	if !session.HasReported && session.Hosting.Terminal != "" && session.Transcript == "" {
		return core.NewMessage("talk.notYet")
	}
	if waker, wakes := o.Agents.Named(session.Agent).(adapter.Waker); wakes {
		return waker.WhyNotWake(ctx, o.Host(), session)
	}
	return core.NewMessage("talk.cannotReach")
}

// wake sends the queued message with this id to an idle session, or records why the message still waits.
func (o *Outbox) wake(ctx context.Context, session core.Session, state *sessionState, id string) {
	obstacle := o.whyCannotWake(ctx, session)
	conversation := o.Conversation(session.ID)
	o.mu.Lock()
	defer o.mu.Unlock()
	defer func() { state.waking = false }()

	// The message or the session may have changed since this wake was decided on.
	message, err := o.find(id)
	if err != nil || message.State != core.Queued {
		return
	}
	latest := o.Hub.Session(session.ID)
	if latest == nil || !latest.ChangedAt.Equal(session.ChangedAt) {
		return
	}

	direct := obstacle == nil
	if !direct && state.waiter == nil {
		o.setWaitReason(id, obstacle)
		return
	}
	if !direct && state.passedOver == id && time.Since(session.ChangedAt) < settleTime {
		return // the message is better sent as a prompt, and the agent may be about to show its prompt
	}
	switch {
	case session.Hosting.Structured:
		if conversation == nil {
			return
		}
		state.forgetStop()
		err = o.sendToConversation(ctx, conversation, message)
	case direct && state.carrierTurnFor != id && onlyAsFollowUp(o.Agents.Named(session.Agent), message):
		err = o.startCarrierTurn(ctx, session, state, id)
	default:
		err = o.sendAsPrompt(ctx, session, state, message, direct)
	}
	if err != nil {
		o.setWaitReason(id, core.MessageOf(err))
	}
}

// startCarrierTurn starts a turn only so that its end can carry a message, which stays queued until then.
// The caller holds the lock, which is released while the agent is woken.
func (o *Outbox) startCarrierTurn(ctx context.Context, session core.Session, state *sessionState, id string) error {
	state.forgetStop()
	waker := o.Agents.Named(session.Agent).(adapter.Waker)
	o.mu.Unlock()
	err := waker.Wake(ctx, o.Host(), session, translations.T("talk.knock"))
	o.mu.Lock()
	if errors.Is(err, core.ErrPaneBusy) {
		state.retryAt = time.Now().Add(retryEvery)
		return err
	}
	state.carrierTurnFor = id
	state.wokenFrom = session.ChangedAt
	state.wokenAt = time.Now()
	return err
}

// sendAsPrompt wakes a session with a message, either directly or through the hook that waits.
// An error means that the message is still queued.
// The caller holds the lock, which is released while the agent is woken.
func (o *Outbox) sendAsPrompt(
	ctx context.Context,
	session core.Session,
	state *sessionState,
	message core.OutboxItem,
	direct bool,
) error {
	agent := o.Agents.Named(session.Agent)
	path := adapter.AsFollowUp
	_, isPlugin := agent.(adapter.Plugin)
	if direct || isPlugin {
		path = adapter.AsPrompt
	}
	queued := message
	text, err := o.prepareText(&message, preservesFor(agent, path))
	if err != nil {
		return err
	}
	if err := o.markSent(message); err != nil {
		return err
	}
	state.wokenFrom = session.ChangedAt
	state.wokenAt = time.Now()
	state.forgetStop()
	if !direct {
		state.sendToWaiter(text)
		o.report(givenAsFile(message, state.wokenAt)...)
		return nil
	}
	o.mu.Unlock()
	err = agent.(adapter.Waker).Wake(ctx, o.Host(), session, text)
	o.mu.Lock()
	o.afterWake(state, queued, err)
	return nil
}

// afterWake records the result of waking a session. Queued is the message as it was before it was marked as sent.
// The caller holds the lock.
func (o *Outbox) afterWake(state *sessionState, queued core.OutboxItem, err error) {
	item, findErr := o.find(queued.ID)
	if findErr != nil {
		return
	}
	switch {
	case err == nil:
		o.report(givenAsFile(item, state.wokenAt)...)
	case errors.Is(err, core.ErrPaneBusy):
		state.wokenFrom = time.Time{}
		queued.Why = core.ErrPaneBusy
		o.update(queued)
		state.retryAt = time.Now().Add(retryEvery)
	case item.State == core.Unconfirmed:
		// The message can still be confirmed, if it appears in the agent's record.
		o.fail(item, core.Undelivered, core.MessageOf(err))
	}
}
