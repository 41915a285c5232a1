package outbox

import (
	"context"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/translations"
)

// AtHook gives the reply that carries what is waiting for a session, if this is the hook for it,
// and the events as they then are. Shared is context for its start or its prompt.
func (o *Outbox) AtHook(agent adapter.Agent, events []core.Event, shared string) ([]core.Event, hookwire.Reply) {
	e := events[0]
	listener, listens := agent.(adapter.MessageReceiver)
	if !listens {
		return events, hookwire.Reply{}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	state := o.stateOf(e.Session)
	_, isPlugin := agent.(adapter.Plugin)
	switch halter, halts := agent.(adapter.NextToolStopper); {
	case e.Kind == core.ToolStarted && state.halting && halts:
		e.Kind = core.Interrupted
		e.Call = core.Call{}
		return []core.Event{e}, halter.Halt(translations.T("talk.halted"))
	case e.Kind == core.SessionStarted && shared != "":
		return events, agent.(adapter.StartContextReceiver).Greet(shared)
	case e.Kind == core.Prompted && e.Text == "" && isPlugin: // which does not wait for a reply
	case e.Kind == core.Prompted:
		if e.Text != "" {
			state.forgetStop()
		}
		text := paragraphs(shared, o.quoteFiled(agent, e, hookRoom-len(shared)-maxNote))
		extra := o.extrasFor(e.Session, hookRoom-len(text), preservesFor(agent, adapter.AsContext))
		if o.markSent(extra.items...) == nil {
			text = paragraphs(text, extra.text)
			events = append(events, extra.events(e.At)...)
		}
		if text != "" {
			return events, listener.Brief(text)
		}
	case e.Kind == core.TurnDone && e.Subagent == "":
		if text, more := o.followUp(agent, state, e); text != "" {
			return append(events, more...), listener.FollowUp(text)
		}
	}
	return events, hookwire.Reply{}
}

// followUp gives the words that a turn which is ending is to go on with, if any. It needs the lock.
func (o *Outbox) followUp(agent adapter.Agent, state *sessionState, end core.Event) (string, []core.Event) {
	if !end.Continued {
		state.followUps = 0
	} else if state.followUps >= 0 {
		state.followUps++
	}
	state.halting = state.halting && len(end.Background) > 0
	waiting := o.queued(end.Session, core.OutboxMessage)
	if len(waiting) == 0 || state.stopped || state.followUps < 0 ||
		state.followUps >= agent.(adapter.MessageReceiver).MostFollowUps() {
		return "", nil
	}
	message := waiting[0]
	if state.passedOver != message.ID && o.betterAsPrompt(agent, message) {
		state.passedOver = message.ID
		return "", nil
	}
	words, err := o.prepareText(&message, preservesFor(agent, adapter.AsFollowUp))
	if err != nil {
		return "", nil
	}
	extra := o.extrasFor(end.Session, roomBeside(words), preservesFor(agent, adapter.AsFollowUp))
	if o.markSent(append(extra.items, message)...) != nil {
		return "", nil
	}
	events := []core.Event{{Kind: core.Prompted, Session: end.Session, At: end.At, Text: words, FollowUp: true}}
	events = append(events, givenAsFile(message, end.At)...)
	return paragraphs(words, extra.text), append(events, extra.events(end.At)...)
}

// betterAsPrompt reports whether waking the session, right after this turn, would spare a message the file.
func (o *Outbox) betterAsPrompt(agent adapter.Agent, message core.OutboxItem) bool {
	session := o.Hub.Session(message.Session)
	if _, wakes := agent.(adapter.Waker); !wakes || session == nil {
		return false
	}
	text := core.Framed(message.Text)
	attended := session.Runner.Recognised && !session.Runner.Unattended
	return attended && !preserves(agent, adapter.AsFollowUp, text) && preserves(agent, adapter.AsPrompt, text)
}

// Listen keeps a hook that can wake a session, in place of any earlier one.
// It gives what to print, and the events that this means.
func (o *Outbox) Listen(ctx context.Context, session string, plugin adapter.Plugin) (hookwire.Reply, []core.Event) {
	waiter := make(chan string, 1)
	o.mu.Lock()
	state := o.stateOf(session)
	state.releaseWaiter()
	state.waiter = waiter
	o.mu.Unlock()
	o.Hub.OutboxChanged()
	select {
	case text, ordered := <-waiter:
		if plugin != nil && ordered {
			return plugin.Order(text), nil // and it tells of the prompt itself
		}
		if text != "" {
			prompt := core.Event{Kind: core.Prompted, Session: session, At: time.Now(), Text: text}
			return hookwire.Reply{Output: []byte(paragraphs(translations.T("talk.followUp"), text))}, []core.Event{prompt}
		}
	case <-ctx.Done():
		o.mu.Lock()
		defer o.mu.Unlock()
		if state.waiter == waiter {
			state.waiter = nil
		}
	}
	return hookwire.Reply{}, nil
}

func (state *sessionState) releaseWaiter() {
	if state.waiter != nil {
		close(state.waiter)
		state.waiter = nil
	}
}

// sendToWaiter gives a waiting hook a message or, with none, stops its turn. It needs the lock.
func (state *sessionState) sendToWaiter(message string) bool {
	if state.waiter == nil {
		return false
	}
	state.waiter <- message
	state.releaseWaiter()
	return true
}
