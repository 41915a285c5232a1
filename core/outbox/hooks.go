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
	l := o.line(e.Session)
	_, isPlugin := agent.(adapter.Plugin)
	switch halter, halts := agent.(adapter.NextToolStopper); {
	case e.Kind == core.ToolStarted && l.halting && halts:
		e.Kind = core.Interrupted
		e.Call = core.Call{}
		return []core.Event{e}, halter.Halt(translations.T("talk.halted"))
	case e.Kind == core.SessionStarted && shared != "":
		return events, agent.(adapter.StartContextReceiver).Greet(shared)
	case e.Kind == core.Prompted && e.Text == "" && isPlugin: // which does not wait for a reply
	case e.Kind == core.Prompted:
		if e.Text != "" {
			l.forgetStop()
		}
		text := paragraphs(shared, o.quoteFiled(agent, e, room-len(shared)-maxNote))
		extra := o.extrasFor(e.Session, room-len(text), through(agent, adapter.AsContext))
		if o.markSent(extra.parcels...) == nil {
			text = paragraphs(text, extra.text)
			events = append(events, extra.events(e.At)...)
		}
		if text != "" {
			return events, listener.Brief(text)
		}
	case e.Kind == core.TurnDone && e.Subagent == "":
		if text, more := o.followUp(agent, l, e); text != "" {
			return append(events, more...), listener.FollowUp(text)
		}
	}
	return events, hookwire.Reply{}
}

// followUp gives the words that a turn which is ending is to go on with, if any. It needs the lock.
func (o *Outbox) followUp(agent adapter.Agent, l *line, end core.Event) (string, []core.Event) {
	if !end.Continued {
		l.followUps = 0
	} else if l.followUps >= 0 {
		l.followUps++
	}
	l.halting = l.halting && len(end.Background) > 0
	waiting := o.queued(end.Session, core.OutboxMessage)
	if len(waiting) == 0 || l.stopped || l.followUps < 0 ||
		l.followUps >= agent.(adapter.MessageReceiver).MostFollowUps() {
		return "", nil
	}
	message := waiting[0]
	if l.passedOver != message.ID && o.betterAsPrompt(agent, message) {
		l.passedOver = message.ID
		return "", nil
	}
	words, err := o.word(&message, through(agent, adapter.AsFollowUp))
	if err != nil {
		return "", nil
	}
	extra := o.extrasFor(end.Session, roomBeside(words), through(agent, adapter.AsFollowUp))
	if o.markSent(append(extra.parcels, message)...) != nil {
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
	l := o.line(session)
	l.release()
	l.waiter = waiter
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
		if l.waiter == waiter {
			l.waiter = nil
		}
	}
	return hookwire.Reply{}, nil
}

func (l *line) release() {
	if l.waiter != nil {
		close(l.waiter)
		l.waiter = nil
	}
}

// order gives a waiting hook a message or, with none, stops its turn. It needs the lock.
func (l *line) order(message string) bool {
	if l.waiter == nil {
		return false
	}
	l.waiter <- message
	l.release()
	return true
}
