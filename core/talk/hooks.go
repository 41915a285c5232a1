package talk

import (
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"skerry/core"
	"skerry/core/hookwire"
	"skerry/platform/files"
	"skerry/translations"
)

const (
	// room is how many bytes one hook can add to a conversation before an agent cuts them.
	room = 9500
	// A record may be stamped this much before the sending that it tells of.
	clockSlack = 2 * time.Second
	markLength = 200
)

// AtHook gives the reply that carries what is waiting for a session, if this is the hook for it, and the events as they then are.
// Shared is context for its start or its prompt.
func (o *Outbox) AtHook(agent core.Agent, events []core.Event, shared string) ([]core.Event, hookwire.Reply) {
	e := events[0]
	listener, listens := agent.(core.Listener)
	if !listens {
		return events, hookwire.Reply{}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	l := o.line(e.Session)
	_, isPlugin := agent.(core.Plugin)
	switch halter, halts := agent.(core.Halter); {
	case e.Kind == core.ToolStarted && l.halting && halts:
		e.Kind, e.Call = core.Interrupted, core.Call{}
		return []core.Event{e}, halter.Halt(translations.T("talk.halted"))
	case e.Kind == core.SessionStarted && shared != "":
		return events, agent.(core.Greeter).Greet(shared)
	case e.Kind == core.Prompted && e.Text == "" && isPlugin: // which does not wait for a reply
	case e.Kind == core.Prompted:
		l.stopped, l.halting = l.stopped && e.Text == "", l.halting && e.Text == ""
		if text, given := o.pack(e, nil, room-len(shared)); text+shared != "" {
			return append(events, given...), listener.Brief(strings.TrimSpace(shared + "\n\n" + text))
		}
	case e.Kind == core.TurnDone && e.Subagent == "":
		if !e.Continued {
			l.followUps = 0
		} else if l.followUps >= 0 {
			l.followUps++
		}
		l.halting = l.halting && len(e.Background) > 0
		waiting := o.queued(e.Session, core.MessageParcel)
		if len(waiting) == 0 || l.stopped || l.followUps < 0 || l.followUps >= listener.MostFollowUps() {
			break
		}
		if text, more := o.pack(e, &waiting[0], room); text != "" {
			return append(events, more...), listener.FollowUp(text)
		}
	}
	return events, hookwire.Reply{}
}

// pack marks a message, if there is one, and the notes and files that fit beside it as sent. It needs the lock.
func (o *Outbox) pack(at core.Event, message *core.Parcel, room int) (text string, events []core.Event) {
	var sent []core.Parcel
	if message != nil {
		text, sent = message.Text, []core.Parcel{*message}
		events = []core.Event{{Kind: core.Prompted, Session: at.Session, At: at.At, Text: text, FollowUp: true}}
	}
	notes, noted := o.notesThatFit(at.Session, room-len(text))
	text = paragraphs(text, noted)
	sent = append(sent, notes...)
	attachments, list := fitting(o.queued(at.Session, core.FileParcel, core.FolderParcel), room-len(text))
	if len(attachments) > 0 {
		names := make([]string, len(attachments))
		for i, parcel := range attachments {
			names[i] = parcel.Text
		}
		text, sent = strings.TrimSpace(text+"\n\n"+list), append(sent, attachments...)
		events = append(events, core.Event{Kind: core.Given, Session: at.Session, At: at.At, Text: strings.Join(names, ", ")})
	}
	if o.markSent(sent...) != nil {
		return "", nil
	}
	return text, events
}

// markSent needs the lock.
func (o *Outbox) markSent(parcels ...core.Parcel) error {
	for i := range parcels {
		parcels[i].State, parcels[i].SentAt, parcels[i].Why = core.Unconfirmed, time.Now(), nil
		if parcels[i].Kind == core.NoteParcel {
			parcels[i].State = core.Delivered // nobody waits to hear of it
		}
	}
	return o.put(parcels...)
}

// fitting names as many parcels as there is room for, and then quotes the small texts among them, which saves the agent a tool.
func fitting(parcels []core.Parcel, room int) (taken []core.Parcel, list string) {
	list = translations.T("talk.attached")
	for _, parcel := range parcels {
		line := "\n- " + parcel.Path
		if parcel.Kind == core.FolderParcel {
			line += "/"
		}
		if parcel.Window != "" {
			line += " " + translations.T("talk.fromWindow", "Title", fmt.Sprintf("%q", parcel.Window))
		}
		if len(list)+len(line) > room {
			break
		}
		taken, list = append(taken, parcel), list+line
	}
	for _, parcel := range taken {
		data, err := files.Read(parcel.Path, int64(room-len(list)))
		_, content := files.CutMark(data)
		if err != nil || len(content) == 0 || !utf8.Valid(content) || slices.Contains(content, 0) {
			continue
		}
		fence := "```"
		for strings.Contains(string(content), fence) {
			fence += fence
		}
		if quoted := fmt.Sprintf("\n\n%s\n%s\n%s\n%s", parcel.Path, fence, strings.TrimRight(string(content), "\r\n"), fence); len(list)+len(quoted) <= room {
			list += quoted
		}
	}
	return taken, list
}

// Listen keeps a hook that can wake a session, in place of any earlier one. It gives what to print, and the events that mean.
func (o *Outbox) Listen(ctx context.Context, session string, plugin core.Plugin) (hookwire.Reply, []core.Event) {
	waiter := make(chan string, 1)
	o.mu.Lock()
	l := o.line(session)
	l.release()
	l.waiter = waiter
	o.mu.Unlock()
	o.announce()
	select {
	case text, ordered := <-waiter:
		if plugin != nil && ordered {
			return plugin.Order(text), nil // and it tells of the prompt itself
		}
		if text != "" {
			prompt := core.Event{Kind: core.Prompted, Session: session, At: time.Now(), Text: text}
			return hookwire.Reply{Output: []byte(translations.T("talk.followUp") + "\n\n" + text)}, []core.Event{prompt}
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

// Received confirms the parcels in a text that an agent's own record shows going to its model.
func (o *Outbox) Received(session, text string, at time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var confirmed []core.Parcel
	sawMessage := false
	for _, p := range slices.Backward(o.parcels) {
		isMessage := p.Kind == core.MessageParcel
		if p.Session != session || p.State == core.Delivered || p.SentAt.IsZero() || at.Before(p.SentAt.Add(-clockSlack)) || isMessage && sawMessage {
			continue
		}
		mark := p.Path
		if isMessage {
			mark = p.Text
		}
		if mark = essence(mark); strings.Contains(essence(text), mark[:min(len(mark), markLength)]) {
			p.State, p.Why, sawMessage = core.Delivered, nil, sawMessage || isMessage
			confirmed = append(confirmed, p)
		}
	}
	_ = o.put(confirmed...) // they then stay unconfirmed
}

// essence leaves out what agents change when they record a text.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return -1
		}
		return r
	}, html.UnescapeString(text))
}
