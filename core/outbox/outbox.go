// Package outbox carries the user's messages and files to sessions, and stops them.
package outbox

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/hub"
	"skerry/core/store"
)

const maxQueued = 50 // for one session

// An Outbox holds the parcels of one host. A parcel is stored as sent before it is, so none goes twice.
type Outbox struct {
	// Launcher must be set before the outbox is used.
	Launcher interface {
		// Conversation gives a session's if Skerry drives it, or else nil.
		Conversation(session string) adapter.Conversation
		LoginHost() adapter.Host
	}

	hub      *hub.Hub
	store    *store.Store
	agents   adapter.Agents
	uploads  string
	incoming string // this run's folder in there
	copying  sync.Mutex

	startedAt time.Time

	mu      sync.Mutex
	parcels []core.OutboxItem // oldest first
	lines   map[string]*line
	// unsaved has the ids of parcels whose news the store has yet to take.
	unsaved map[string]bool
}

// A line is what is known of talking to one session.
type line struct {
	followUps int // in a row; -1 until a prompt or the first end of a turn has been seen
	// stopped lasts until the next prompt, and halting only while anything of that turn still runs.
	stopped, halting bool
	stoppedAt        time.Time
	waiter           chan string // of a hook that can wake it
	consultedAt      time.Time
	// waking says that something is being typed into it.
	waking bool
	// retryAt is the earliest time to type again, after its terminal was found busy.
	retryAt time.Time
	// knockedFor is the message for which a turn was started, to go at its end.
	knockedFor string
	// passedOver is the message that the end of a turn has left for a wake. The next end takes it.
	passedOver string
	// wokenFrom is the rest that it was last woken from. One rest takes one message.
	wokenFrom, wokenAt time.Time
}

// New registers the commands and queries for talking back. Copies of files go in uploads.
func New(h *hub.Hub, db *store.Store, agents adapter.Agents, uploads string) *Outbox {
	o := &Outbox{hub: h, store: db, agents: agents, uploads: uploads, lines: map[string]*line{}}
	o.startedAt = time.Now()
	o.unsaved = map[string]bool{}
	o.parcels, _ = db.OutboxItems(context.Background()) // trouble with the store is reported where it is opened
	hub.Answer(h, o.list)
	hub.Answer(h, o.abilities)
	hub.Handle(h, o.tell)
	hub.Handle(h, o.give)
	hub.Handle(h, o.reword)
	hub.Handle(h, o.withdraw)
	hub.Handle(h, o.stop)
	hub.Handle(h, o.runCommand)
	arriving := &incoming{folder: filepath.Join(uploads, core.NewID()), files: map[string]*arrival{}}
	o.incoming = filepath.Base(arriving.folder)
	hub.Handle(h, arriving.add)
	hub.Answer(h, arriving.path)
	return o
}

func (o *Outbox) list(context.Context, core.OutboxItems) ([]core.OutboxItem, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	listed := append([]core.OutboxItem{}, o.parcels...)
	return slices.DeleteFunc(listed, func(p core.OutboxItem) bool { return p.Kind == core.OutboxNote }), nil
}

// line needs the lock.
func (o *Outbox) line(session string) *line {
	if o.lines[session] == nil {
		o.lines[session] = &line{followUps: -1}
	}
	return o.lines[session]
}

// queued gives a session's waiting parcels of some kinds, oldest first. It needs the lock.
func (o *Outbox) queued(session string, kinds ...core.OutboxKind) (found []core.OutboxItem) {
	for _, p := range o.parcels {
		if p.Session == session && p.State == core.Queued && slices.Contains(kinds, p.Kind) {
			found = append(found, p)
		}
	}
	return found
}

// put stores new or changed parcels. It needs the lock.
func (o *Outbox) put(parcels ...core.OutboxItem) error {
	if len(parcels) == 0 {
		return nil
	}
	if err := o.store.SaveOutboxItems(parcels...); err != nil {
		return core.NewMessage("talk.notStored", "Cause", err)
	}
	for _, parcel := range parcels {
		delete(o.unsaved, parcel.ID)
		if at := slices.IndexFunc(o.parcels, func(p core.OutboxItem) bool { return p.ID == parcel.ID }); at >= 0 {
			o.parcels[at] = parcel
		} else {
			o.parcels = append(o.parcels, parcel)
		}
	}
	o.announce()
	return nil
}

// update is put for what has already happened to a known parcel. The sender sees it even on a full disk,
// and it is stored later. It needs the lock.
func (o *Outbox) update(parcel core.OutboxItem) {
	at := slices.IndexFunc(o.parcels, func(p core.OutboxItem) bool { return p.ID == parcel.ID })
	if at >= 0 && o.put(parcel) != nil {
		o.parcels[at] = parcel
		o.unsaved[parcel.ID] = true
		o.announce()
	}
}

// saveUnsaved stores the changes that the store refused earlier. It needs the lock.
func (o *Outbox) saveUnsaved() error {
	if len(o.unsaved) == 0 {
		return nil
	}
	changed := slices.DeleteFunc(slices.Clone(o.parcels), func(p core.OutboxItem) bool { return !o.unsaved[p.ID] })
	if err := o.store.SaveOutboxItems(changed...); err != nil {
		return err
	}
	clear(o.unsaved)
	return nil
}

func (o *Outbox) report(events ...core.Event) {
	if len(events) > 0 {
		_, _ = o.hub.Report(events...) // fails only when Skerry is stopping
	}
}

func (o *Outbox) announce() {
	o.hub.Announce(func(s *core.Snapshot) { s.OutboxVersion++ })
}

func (o *Outbox) recipient(ctx context.Context, prefix string) (core.Session, error) {
	session, err := core.Ask(ctx, o.hub, core.FindSession{Session: prefix})
	if err != nil {
		return session, err
	}
	if why := o.deaf(session); why != nil {
		return session, why
	}
	return session, nil
}

func (o *Outbox) deaf(session core.Session) *core.Message {
	if !session.Live() {
		return core.NewMessage("talk.ended")
	}
	if !o.listens(session) {
		return core.NewMessage("talk.deaf", "Agent", session.Label)
	}
	return nil
}

// listens reports whether a session's agent takes words from Skerry.
func (o *Outbox) listens(session core.Session) bool {
	agent := o.agents.Named(session.Agent)
	if part, ok := agent.(adapter.SelectiveReceiver); ok {
		return part.Listens(session)
	}
	_, listens := agent.(adapter.MessageReceiver)
	return listens
}

func (o *Outbox) tell(ctx context.Context, a core.SendMessage) error {
	if err := core.CheckMessage(a.Text); err != nil {
		return err
	}
	session, err := o.recipient(ctx, a.Session)
	if err != nil {
		return err
	}
	if plan := o.planAfterTurn(session); plan != "" { // words about a plan send it back
		return o.hub.Decide(ctx, plan, core.Settlement{Decision: core.Decision{Verdict: core.Denied, Reason: a.Text}})
	}
	conversation := o.Launcher.Conversation(session.ID)
	if a.Steer && conversation == nil {
		return core.NewMessage("talk.noSteering")
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if slices.ContainsFunc(o.parcels, func(p core.OutboxItem) bool { return p.ID == a.ID }) {
		return nil
	}
	if len(o.queued(session.ID, core.OutboxMessage)) >= maxQueued {
		return core.NewMessage("talk.full", "Limit", maxQueued)
	}
	parcel := core.OutboxItem{
		ID:      cmp.Or(a.ID, core.NewID()),
		Session: session.ID,
		Kind:    core.OutboxMessage,
		State:   core.Queued,
		Text:    a.Text,
		At:      time.Now(),
	}
	if a.Steer {
		return o.say(ctx, conversation, parcel)
	}
	return o.put(parcel)
}

// find needs the lock.
func (o *Outbox) find(prefix string) (core.OutboxItem, error) {
	matches := slices.DeleteFunc(slices.Clone(o.parcels), func(p core.OutboxItem) bool { return prefix == "" || !strings.HasPrefix(p.ID, prefix) })
	switch len(matches) {
	case 0:
		return core.OutboxItem{}, core.NewMessage("talk.noParcel", "ID", prefix)
	case 1:
		return matches[0], nil
	}
	return core.OutboxItem{}, core.NewMessage("error.ambiguous", "ID", prefix)
}

func (o *Outbox) reword(_ context.Context, a core.EditMessage) error {
	if err := core.CheckMessage(a.Text); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	parcel, err := o.find(a.Item)
	switch {
	case err != nil:
		return err
	case parcel.Kind != core.OutboxMessage:
		return core.NewMessage("talk.noParcel", "ID", a.Item)
	case parcel.State != core.Queued:
		return core.NewMessage("talk.gone")
	}
	parcel.Text = a.Text
	if parcel.Held() {
		parcel.At, parcel.Why = time.Now(), nil
	}
	return o.put(parcel)
}

func (o *Outbox) withdraw(_ context.Context, a core.Withdraw) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	parcel, err := o.find(a.Item)
	if err != nil {
		return err
	}
	if !a.Sent && parcel.State != core.Queued && parcel.State != core.Undelivered {
		return core.NewMessage("talk.gone")
	}
	defer o.announce()
	return o.forget(parcel)
}
