package outbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/hub/live"
)

// Erase forgets some parcels, with their copies.
func (o *Outbox) Erase(chosen func(core.OutboxItem) bool) (err error) {
	defer o.dropStrayCopies()
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.announce()
	for _, parcel := range slices.Clone(o.parcels) {
		if chosen(parcel) {
			err = errors.Join(err, o.forget(parcel))
		}
	}
	return err
}

// A PromptKeeper keeps the first line of each turn's prompt.
type PromptKeeper interface {
	// ForgetPrompts removes the chosen ones.
	ForgetPrompts(ctx context.Context, chosen func(session, line string) bool) error
}

// EraseAll forgets every parcel, and takes the messages that were sent out of the log and the sessions' rows.
// After a failure it can be called again.
func (o *Outbox) EraseAll(ctx context.Context, checkpoints PromptKeeper) error {
	if err := o.Erase(func(core.OutboxItem) bool { return true }); err != nil {
		return err
	}
	if err := o.store.MarkRepeats(ctx); err != nil {
		return err
	}
	lines, err := o.store.MarkedMessages(ctx)
	if err != nil {
		return err
	}
	err = o.hub.Amend(func(state *live.State, now time.Time) { state.ForgetMessages(lines, now) })
	if err != nil {
		return err
	}
	o.hub.AwaitSaves()
	if err := checkpoints.ForgetPrompts(ctx, lines.Has); err != nil {
		return err
	}
	if err := o.store.ForgetMessages(ctx, lines); err != nil {
		return err
	}
	// Screens load a timeline again when its session is revised.
	for _, session := range o.hub.Latest().Sessions {
		o.report(core.Event{Kind: core.Revised, Session: session.ID, At: time.Now()})
	}
	return nil
}

// forget needs the lock.
func (o *Outbox) forget(parcel core.OutboxItem) error {
	var err error
	if parcel.Kind == core.OutboxMessage && !parcel.SentAt.IsZero() {
		err = o.store.MarkMessage(parcel.Session, wordsOf(parcel), parcel.SentAt)
	}
	if err == nil {
		err = o.store.DeleteOutboxItem(parcel.ID)
	}
	if err != nil {
		return core.NewMessage("talk.notStored", "Cause", err)
	}
	o.parcels = slices.DeleteFunc(o.parcels, func(p core.OutboxItem) bool { return p.ID == parcel.ID })
	delete(o.unsaved, parcel.ID)
	o.dropCopy(parcel)
	return nil
}
