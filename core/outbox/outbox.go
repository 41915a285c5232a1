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

	incoming       *incoming
	incomingFolder string // this run's folder in there
	copying        sync.Mutex

	startedAt time.Time

	mu     sync.Mutex
	items  []core.OutboxItem // oldest first
	states map[string]*sessionState
	// unsaved has the ids of items whose news the store has yet to take.
	unsaved map[string]bool
}

// A sessionState is what is known of talking to one session.
type sessionState struct {
	followUps int // in a row; -1 until a prompt or the first end of a turn has been seen
	// stopped lasts until the next prompt, and halting only while anything of that turn still runs.
	stopped, halting bool
	stoppedAt        time.Time
	waiter           chan string // of a hook that can wake it
	recordCheckedAt  time.Time
	// waking says that something is being typed into it.
	waking bool
	// retryAt is the earliest time to type again, after its terminal was found busy.
	retryAt time.Time
	// carrierTurnFor is the message for which a turn was started, to go at its end.
	carrierTurnFor string
	// passedOver is the message that the end of a turn has left for a wake. The next end takes it.
	passedOver string
	// wokenFrom is the rest that it was last woken from. One rest takes one message.
	wokenFrom, wokenAt time.Time
}

// New returns an outbox with the items that were stored.
func New(deps Deps) *Outbox {
	o := &Outbox{Deps: deps, startedAt: time.Now(), states: map[string]*sessionState{}, unsaved: map[string]bool{}}
	o.incomingFolder = core.NewID()
	o.incoming = &incoming{folder: filepath.Join(deps.Uploads, o.incomingFolder), files: map[string]*incomingFile{}}
	o.items, _ = deps.Store.OutboxItems(context.Background()) // trouble with the store is reported where it is opened
	return o
}

// Handlers returns the actions and queries that this feature serves.
func (o *Outbox) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(o.list),
		core.OnQuery(o.abilities),
		core.OnQuery(o.incoming.path),
		core.OnAction(o.sendMessage),
		core.OnAction(o.sendFiles),
		core.OnAction(o.editMessage),
		core.OnAction(o.withdraw),
		core.OnAction(o.stop),
		core.OnAction(o.runCommand),
		core.OnAction(o.incoming.add),
	}
}

func (o *Outbox) list(context.Context, core.OutboxItems) ([]core.OutboxItem, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	listed := append([]core.OutboxItem{}, o.items...)
	return slices.DeleteFunc(listed, func(item core.OutboxItem) bool { return item.Kind == core.OutboxNote }), nil
}

// stateOf needs the lock.
func (o *Outbox) stateOf(session string) *sessionState {
	if o.states[session] == nil {
		o.states[session] = &sessionState{followUps: -1}
	}
	return o.states[session]
}

// queued gives a session's waiting items of some kinds, oldest first. It needs the lock.
func (o *Outbox) queued(session string, kinds ...core.OutboxKind) (found []core.OutboxItem) {
	for _, item := range o.items {
		if item.Session == session && item.State == core.Queued && slices.Contains(kinds, item.Kind) {
			found = append(found, item)
		}
	}
	return found
}

// put stores new or changed items. It needs the lock.
func (o *Outbox) put(items ...core.OutboxItem) error {
	if len(items) == 0 {
		return nil
	}
	if err := o.Store.SaveOutboxItems(items...); err != nil {
		return core.NewMessage("talk.notStored", "Cause", err)
	}
	for _, item := range items {
		delete(o.unsaved, item.ID)
		if at := slices.IndexFunc(o.items, func(other core.OutboxItem) bool { return other.ID == item.ID }); at >= 0 {
			o.items[at] = item
		} else {
			o.items = append(o.items, item)
		}
	}
	o.Hub.OutboxChanged()
	return nil
}

// update is put for what has already happened to a known item. The sender sees it even on a full disk,
// and it is stored later. It needs the lock.
func (o *Outbox) update(item core.OutboxItem) {
	at := slices.IndexFunc(o.items, func(other core.OutboxItem) bool { return other.ID == item.ID })
	if at >= 0 && o.put(item) != nil {
		o.items[at] = item
		o.unsaved[item.ID] = true
		o.Hub.OutboxChanged()
	}
}

// saveUnsaved stores the changes that the store refused earlier. It needs the lock.
func (o *Outbox) saveUnsaved() error {
	if len(o.unsaved) == 0 {
		return nil
	}
	changed := slices.DeleteFunc(slices.Clone(o.items), func(item core.OutboxItem) bool { return !o.unsaved[item.ID] })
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
	if why := o.whyCannotSend(session); why != nil {
		return session, why
	}
	return session, nil
}

func (o *Outbox) whyCannotSend(session core.Session) *core.Message {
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

func (o *Outbox) sendMessage(ctx context.Context, a core.SendMessage) error {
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
	if slices.ContainsFunc(o.items, func(item core.OutboxItem) bool { return item.ID == a.ID }) {
		return nil
	}
	if len(o.queued(session.ID, core.OutboxMessage)) >= maxQueued {
		return core.NewMessage("talk.full", "Limit", maxQueued)
	}
	item := core.OutboxItem{
		ID:      cmp.Or(a.ID, core.NewID()),
		Session: session.ID,
		Kind:    core.OutboxMessage,
		State:   core.Queued,
		Text:    a.Text,
		At:      time.Now(),
	}
	if a.Steer {
		return o.sendToConversation(ctx, conversation, item)
	}
	return o.put(item)
}

// find returns the item whose id starts with prefix. The caller holds the lock.
func (o *Outbox) find(prefix string) (core.OutboxItem, error) {
	idOf := func(item core.OutboxItem) string { return item.ID }
	return core.FindByID(o.items, prefix, idOf, core.NewMessage("talk.noParcel", "ID", prefix))
}

func (o *Outbox) editMessage(_ context.Context, a core.EditMessage) error {
	if err := core.CheckMessage(a.Text); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	item, err := o.find(a.Item)
	switch {
	case err != nil:
		return err
	case item.Kind != core.OutboxMessage:
		return core.NewMessage("talk.noParcel", "ID", a.Item)
	case item.State != core.Queued:
		return core.NewMessage("talk.gone")
	}
	item.Text = a.Text
	if item.Held() {
		item.At = time.Now()
		item.Why = nil
	}
	return o.put(item)
}

func (o *Outbox) withdraw(_ context.Context, a core.Withdraw) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	item, err := o.find(a.Item)
	if err != nil {
		return err
	}
	if !a.Sent && item.State != core.Queued && item.State != core.Undelivered {
		return core.NewMessage("talk.gone")
	}
	defer o.Hub.OutboxChanged()
	return o.forget(item)
}
