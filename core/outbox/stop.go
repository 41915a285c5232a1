package outbox

import (
	"context"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/translations"
)

const (
	// An agent that works on for this long is stopped again. Two Escapes close together mean something else to it.
	stopPause = 3 * time.Second
	stopTries = 3
	// A stop has failed when the turn has not ended this long after the last try.
	stopPatience = 6 * time.Second
)

func (o *Outbox) whyCannotStop(session core.Session) (why *core.Message, onlyHalts bool) {
	agent := o.Agents.Named(session.Agent)
	why = core.NewMessage("talk.noStop", "Agent", session.Label)
	if stopper, stops := agent.(adapter.Stopper); stops {
		why = stopper.Unstoppable(session)
	}
	if _, isPlugin := agent.(adapter.Plugin); isPlugin && o.hasWaiter(session.ID) {
		_, halts := agent.(adapter.NextToolStopper) // or it would have no need of that
		why = nil
		onlyHalts = halts
	} else if session.Hosting.Structured {
		why = o.whyNotConnected(session)
	} else if _, halts := agent.(adapter.NextToolStopper); halts && why != nil {
		why = nil
		onlyHalts = true
	}
	if !session.Busy() || !session.Reports && session.Hosting.Terminal != "" {
		return core.ErrNotBusy, false
	}
	return why, onlyHalts
}

// stop returns once the turn has ended, or says that it has not.
// Where only the next tool can end it, it returns at once, and the session shows as stopping until then.
func (o *Outbox) stop(ctx context.Context, a core.Stop) error {
	session, err := core.Ask(ctx, o.Hub, core.FindSession{Session: a.Session})
	if err != nil {
		return err
	}
	if plan := o.planAfterTurn(session); plan != "" {
		return o.Hub.Decide(ctx, plan, core.Settlement{})
	}
	why, onlyHalts := o.whyCannotStop(session)
	if why != nil {
		return why
	}
	err = o.Hub.MarkStopping(session.ID)
	if err != nil {
		return err
	}
	o.mu.Lock()
	state := o.stateOf(session.ID)
	state.halting = true
	state.stopped = true
	if _, isPlugin := o.Agents.Named(session.Agent).(adapter.Plugin); isPlugin && onlyHalts {
		state.sendToWaiter("")
	}
	o.mu.Unlock()
	if onlyHalts {
		o.refuseRequests(ctx, session, true)
		return nil
	}
	if err := o.interruptUntilStopped(ctx, session, state); err != nil {
		return o.stopFailed(ctx, session, state, err)
	}
	return nil
}

// interruptUntilStopped stops a turn until it has ended. A key can be lost, or can close a menu instead.
func (o *Outbox) interruptUntilStopped(ctx context.Context, session core.Session, state *sessionState) error {
	for try := range stopTries {
		// A later try may fail because the first has just worked.
		if err := o.interrupt(ctx, session, state); err != nil && try == 0 {
			return err
		}
		o.refuseRequests(ctx, session, false)
		if o.hasStopped(ctx, session.ID, stopPause) {
			return nil
		}
	}
	if o.hasStopped(ctx, session.ID, stopPatience) {
		return nil
	}
	return core.NewMessage("talk.worksOn")
}

// interrupt tells the agent once, unless another stop has just done so.
func (o *Outbox) interrupt(ctx context.Context, session core.Session, state *sessionState) error {
	agent := o.Agents.Named(session.Agent)
	_, isPlugin := agent.(adapter.Plugin)
	o.mu.Lock()
	if time.Since(state.stoppedAt) < stopPause {
		o.mu.Unlock()
		return nil
	}
	state.stoppedAt = time.Now()
	ordered := isPlugin && state.sendToWaiter("")
	o.mu.Unlock()

	conversation := o.Conversation(session.ID)
	switch {
	case ordered:
		return nil
	case conversation != nil:
		return conversation.Interrupt(ctx)
	case isPlugin || session.Hosting.Structured:
		return core.NewMessage("talk.cannotReach")
	}
	return agent.(adapter.Stopper).Stop(ctx, session)
}

// hasStopped waits for the end of the turn that is being stopped.
func (o *Outbox) hasStopped(ctx context.Context, id string, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	snapshots, err := o.Hub.Watch(ctx, core.Program)
	if err != nil {
		return false
	}
	for {
		if session := o.Hub.Session(id); session == nil || !session.Stopping {
			return true
		}
		select {
		case <-snapshots:
		case <-ctx.Done():
			return false
		}
	}
}

// stopFailed gives the error for the user. An agent that can be halted still is, at its next tool.
func (o *Outbox) stopFailed(ctx context.Context, session core.Session, state *sessionState, cause error) error {
	if _, halts := o.Agents.Named(session.Agent).(adapter.NextToolStopper); halts && !session.Hosting.Structured {
		o.refuseRequests(ctx, session, true)
		return core.NewMessage("talk.stopsLater", "Cause", cause)
	}
	o.mu.Lock()
	state.forgetStop()
	o.mu.Unlock()
	// This fails only when Skerry is stopping.
	o.Hub.MarkStopFailed(session.ID)
	return core.NewMessage("talk.notStopped", "Cause", cause)
}

// refuseRequests ends the waits that a key cannot reach or, with all, those that keep a session from its next tool.
func (o *Outbox) refuseRequests(ctx context.Context, session core.Session, all bool) {
	refusal := core.Settlement{Decision: core.Decision{Verdict: core.Denied, Reason: translations.T("talk.halted")}}
	for _, request := range o.Hub.Latest().Requests {
		if request.Session == session.ID && (all || request.Wait == core.WaitHides) {
			_ = o.Hub.Decide(ctx, request.ID, refusal) // it may have been settled meanwhile
		}
	}
}

// forgetStop needs the lock.
func (state *sessionState) forgetStop() {
	state.halting = false
	state.stopped = false
	state.stoppedAt = time.Time{}
}
