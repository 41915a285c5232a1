// Package outbox carries the user's messages and files to sessions, and stops them.
package outbox

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/store"
)

const maxQueued = 50 // for one session

// Hub is what the outbox needs of the hub.
type Hub interface {
	core.Asker
	Latest() *core.Snapshot
	Session(id string) *core.Session
	Rows() []*core.Session
	Watch(ctx context.Context, as core.Audience) (<-chan core.Snapshot, error)
	WatchStates(ctx context.Context) (<-chan core.Snapshot, error)
	Report(events ...core.Event) (<-chan core.Decision, error)
	Decide(ctx context.Context, request string, how core.Settlement) error
	MarkStopping(session string) error
	MarkStopFailed(session string)
	ForgetMessages(erased core.Headlines) error
	AwaitSaves()
	OutboxChanged()
}

// Deps is what an outbox works with.
type Deps struct {
	Hub    Hub
	Store  *store.Store
	Agents adapter.Agents
	// Uploads is the folder that takes copies of files.
	Uploads string
	// Conversation returns a session's conversation if Skerry drives it, or else nil.
	Conversation func(session string) adapter.Conversation
	// Host returns the host as the user's own terminal would see it.
	Host func() adapter.Host
}

// An Outbox holds the messages and files of one host. An item is stored as sent before it is sent, so none goes twice.
type Outbox struct {
	Deps

	arriving *incoming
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

// New returns an outbox with the items that were stored.
func New(deps Deps) *Outbox {
	o := &Outbox{Deps: deps, startedAt: time.Now(), lines: map[string]*line{}, unsaved: map[string]bool{}}
	o.incoming = core.NewID()
	o.arriving = &incoming{folder: filepath.Join(deps.Uploads, o.incoming), files: map[string]*arrival{}}
	o.parcels, _ = deps.Store.OutboxItems(context.Background()) // trouble with the store is reported where it is opened
	return o
}

// Handlers returns the actions and queries that this feature serves.
func (o *Outbox) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(o.list),
		core.OnQuery(o.abilities),
		core.OnQuery(o.arriving.path),
		core.OnAction(o.tell),
		core.OnAction(o.give),
		core.OnAction(o.reword),
		core.OnAction(o.withdraw),
		core.OnAction(o.stop),
		core.OnAction(o.runCommand),
		core.OnAction(o.arriving.add),
	}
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
	if err := o.Store.SaveOutboxItems(parcels...); err != nil {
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
	o.Hub.OutboxChanged()
	return nil
}

// update is put for what has already happened to a known parcel. The sender sees it even on a full disk,
// and it is stored later. It needs the lock.
func (o *Outbox) update(parcel core.OutboxItem) {
	at := slices.IndexFunc(o.parcels, func(p core.OutboxItem) bool { return p.ID == parcel.ID })
	if at >= 0 && o.put(parcel) != nil {
		o.parcels[at] = parcel
		o.unsaved[parcel.ID] = true
		o.Hub.OutboxChanged()
	}
}

// saveUnsaved stores the changes that the store refused earlier. It needs the lock.
func (o *Outbox) saveUnsaved() error {
	if len(o.unsaved) == 0 {
		return nil
	}
	changed := slices.DeleteFunc(slices.Clone(o.parcels), func(p core.OutboxItem) bool { return !o.unsaved[p.ID] })
	if err := o.Store.SaveOutboxItems(changed...); err != nil {
		return err
	}
	clear(o.unsaved)
	return nil
}

func (o *Outbox) report(events ...core.Event) {
	if len(events) > 0 {
		_, _ = o.Hub.Report(events...) // fails only when Skerry is stopping
	}
}

func (o *Outbox) recipient(ctx context.Context, prefix string) (core.Session, error) {
	session, err := core.Ask(ctx, o.Hub, core.FindSession{Session: prefix})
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
	agent := o.Agents.Named(session.Agent)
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
		return o.Hub.Decide(ctx, plan, core.Settlement{Decision: core.Decision{Verdict: core.Denied, Reason: a.Text}})
	}
	conversation := o.Conversation(session.ID)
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

// find returns the item whose id starts with prefix. The caller holds the lock.
func (o *Outbox) find(prefix string) (core.OutboxItem, error) {
	idOf := func(item core.OutboxItem) string { return item.ID }
	return core.FindByID(o.parcels, prefix, idOf, core.NewMessage("talk.noParcel", "ID", prefix))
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
		parcel.At = time.Now()
		parcel.Why = nil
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
	defer o.Hub.OutboxChanged()
	return o.forget(parcel)
}
