package outbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"skerry/core"
)

// Erase removes the chosen items and their copies.
func (o *Outbox) Erase(chosen func(core.OutboxItem) bool) (err error) {
	defer o.dropStrayCopies()
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.Hub.OutboxChanged()
	for _, item := range slices.Clone(o.items) {
		if chosen(item) {
			err = errors.Join(err, o.forget(item))
		}
	}
	return err
}

// A PromptKeeper keeps the first line of each turn's prompt.
type PromptKeeper interface {
	// ForgetPrompts removes the lines for which chosen is true.
	ForgetPrompts(ctx context.Context, chosen func(session, line string) bool) error
}

// EraseAll forgets every item, and takes the messages that were sent out of the log and the sessions' rows.
// After a failure it can be called again.
func (o *Outbox) EraseAll(ctx context.Context, checkpoints PromptKeeper) error {
	if err := o.Erase(func(core.OutboxItem) bool { return true }); err != nil {
		return err
	}
	if err := o.Store.MarkRepeats(ctx); err != nil {
		return err
	}
	lines, err := o.Store.MarkedMessages(ctx)
	if err != nil {
		return err
	}
	err = o.Hub.ForgetMessages(lines)
	if err != nil {
		return err
	}
	o.Hub.AwaitSaves()
	if err := checkpoints.ForgetPrompts(ctx, lines.Has); err != nil {
		return err
	}
	if err := o.Store.ForgetMessages(ctx, lines); err != nil {
		return err
	}
	// Screens load a timeline again when its session is revised.
	for _, session := range o.Hub.Latest().Sessions {
		o.report(core.Event{Kind: core.TimelineRevised, Session: session.ID, At: time.Now()})
	}
	return nil
}

// forget removes an item and its copy. A message that was sent is first marked in the log, so that EraseAll can still
// find it there. The caller holds the lock.
func (o *Outbox) forget(item core.OutboxItem) error {
	if item.Kind == core.OutboxMessage && !item.SentAt.IsZero() {
		if err := o.Store.MarkMessage(item.Session, sentText(item), item.SentAt); err != nil {
			return core.NewMessage("talk.notStored", "Cause", err)
		}
	}
	if err := o.Store.DeleteOutboxItem(item.ID); err != nil {
		return core.NewMessage("talk.notStored", "Cause", err)
	}
	o.items = slices.DeleteFunc(o.items, func(other core.OutboxItem) bool { return other.ID == item.ID })
	delete(o.unsaved, item.ID)
	o.dropCopy(item)
	return nil
}
