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

// whyCannotWake says why the agent's own way cannot wake a session.
func (o *Outbox) whyCannotWake(ctx context.Context, session core.Session) *core.Message {
	if session.Hosting.Structured {
		return o.whyNotConnected(session)
	}
	if !session.Reports && session.Hosting.Terminal != "" && session.Transcript == "" {
		return core.NewMessage("talk.notYet")
	}
	if waker, wakes := o.Agents.Named(session.Agent).(adapter.Waker); wakes {
		return waker.Asleep(ctx, o.Host(), session)
	}
	return core.NewMessage("talk.cannotReach")
}

func (o *Outbox) wake(ctx context.Context, session core.Session, state *sessionState, id string) {
	why := o.whyCannotWake(ctx, session)
	conversation := o.Conversation(session.ID)
	o.mu.Lock()
	defer o.mu.Unlock()
	defer func() { state.waking = false }()
	agent := o.Agents.Named(session.Agent)
	item, err := o.find(id)
	now := o.Hub.Session(session.ID)
	switch {
	case err != nil || item.State != core.Queued || now == nil || !now.ChangedAt.Equal(session.ChangedAt):
		return
	case why != nil && state.waiter == nil:
		o.setWaitReason(id, why)
		return
	case why != nil && state.passedOver == id && time.Since(session.ChangedAt) < settleTime:
	case why == nil && !session.Hosting.Structured && state.carrierTurnFor != id && onlyAsFollowUp(agent, item):
		err = o.startCarrierTurn(ctx, session, state, id)
	case !session.Hosting.Structured:
		err = o.sendAsPrompt(ctx, session, state, item, why == nil)
	case conversation != nil:
		state.forgetStop()
		err = o.sendToConversation(ctx, conversation, item)
	}
	if err != nil {
		o.setWaitReason(id, core.MessageOf(err))
	}
}

// startCarrierTurn starts a turn whose end takes a message, which stays queued until then.
// It needs the lock, which it lets go of meanwhile.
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

// sendAsPrompt wakes a session in its agent's own way, or else through the hook that waits.
// An error means that the message is still queued. It needs the lock, which it lets go of meanwhile.
func (o *Outbox) sendAsPrompt(
	ctx context.Context,
	session core.Session,
	state *sessionState,
	message core.OutboxItem,
	ownWay bool,
) error {
	agent := o.Agents.Named(session.Agent)
	passage := adapter.AsFollowUp
	if _, isPlugin := agent.(adapter.Plugin); ownWay || isPlugin {
		passage = adapter.AsPrompt
	}
	queued := message
	words, err := o.prepareText(&message, preservesFor(agent, passage))
	if err == nil {
		err = o.markSent(message)
	}
	if err != nil {
		return err
	}
	state.wokenFrom = session.ChangedAt
	state.wokenAt = time.Now()
	state.forgetStop()
	if !ownWay {
		state.sendToWaiter(words)
		o.report(givenAsFile(message, state.wokenAt)...)
		return nil
	}
	o.mu.Unlock()
	err = agent.(adapter.Waker).Wake(ctx, o.Host(), session, words)
	o.mu.Lock()
	o.afterWake(state, queued, err)
	return nil
}

// afterWake notes how the waking of a session went. Queued is its message as it was before. It needs the lock.
func (o *Outbox) afterWake(state *sessionState, queued core.OutboxItem, err error) {
	item, gone := o.find(queued.ID)
	switch {
	case gone != nil:
	case err == nil:
		o.report(givenAsFile(item, state.wokenAt)...)
	case errors.Is(err, core.ErrPaneBusy):
		state.wokenFrom = time.Time{}
		queued.Why = core.ErrPaneBusy
		o.update(queued)
		state.retryAt = time.Now().Add(retryEvery)
	case item.State == core.Unconfirmed:
		o.fail(item, core.Undelivered, core.MessageOf(err)) // unless the agent's record turns out to have it
	}
}
