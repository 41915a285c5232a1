package service

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/chat"
	"skerry/core/checkpoint"
	"skerry/core/hub"
	"skerry/core/launch/recording"
	"skerry/core/outbox"
	"skerry/core/store"
	"skerry/platform/paths"
)

const firstSweep, sweepEvery = time.Minute, time.Hour

// CleanerDeps is what a cleaner works with.
type CleanerDeps struct {
	Hub         *hub.Hub
	Store       *store.Store
	Home        paths.Home
	Chats       *chat.Chats
	Outbox      *outbox.Outbox
	Checkpoints *checkpoint.Manager
}

// A Cleaner prunes what is too old to keep, and erases what the user asks it to.
type Cleaner struct {
	CleanerDeps

	mu sync.Mutex
}

// NewCleaner returns a cleaner.
func NewCleaner(deps CleanerDeps) *Cleaner { return &Cleaner{CleanerDeps: deps} }

// Handlers returns the actions and queries that this feature serves.
func (w *Cleaner) Handlers() []core.Handler {
	return []core.Handler{
		core.OnAction(w.eraseForUser),
	}
}

func (w *Cleaner) eraseForUser(ctx context.Context, a core.Erase) error {
	if err := w.erase(ctx, a.Kind); err != nil {
		return core.NewMessage("privacy.failed", "Cause", err)
	}
	return nil
}

func (w *Cleaner) erase(ctx context.Context, hoard core.DataKind) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.announce()
	w.Hub.AwaitSaves() // or what is to be erased could reach the store afterwards
	switch now := time.Now().Add(time.Millisecond); hoard {
	case core.RecordingData:
		return recording.Erase(w.Home.Recordings())
	case core.ChatData:
		err = w.Chats.Erase()
	case core.ContextData:
		err = errors.Join(w.Outbox.EraseAll(ctx, w.Checkpoints), w.Store.ForgetBriefs())
	case core.HistoryData:
		err = errors.Join(w.Hub.ForgetPast(), w.Store.ForgetAll(ctx, now), w.Checkpoints.Erase(ctx),
			w.Outbox.Erase(func(p core.OutboxItem) bool { return p.State != core.Queued }))
	default:
		return core.NewMessage("error.unsupported", "Name", hoard)
	}
	return errors.Join(err, w.Store.Scrub(ctx))
}

func (w *Cleaner) announce() {
	w.Hub.HistoryChanged()
	w.Hub.ChatsChanged()
}

// Run sweeps until ctx ends.
func (w *Cleaner) Run(ctx context.Context) {
	if err := w.finishErasing(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("cannot finish erasing", "error", err)
	}
	for wait := firstSweep; ; wait = sweepEvery {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(wait):
			if err := w.Sweep(ctx, now); err != nil && ctx.Err() == nil {
				slog.Warn("cannot prune", "error", err)
			}
		}
	}
}

func (w *Cleaner) finishErasing(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.Store.FinishErasing(ctx)
}

// Sweep removes what is past its time. With a broken settings file it waits, since the user may have asked for longer than the default.
func (w *Cleaner) Sweep(ctx context.Context, now time.Time) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	snapshot := w.Hub.Latest()
	if snapshot.HasProblem(core.ConfigTopic) {
		return nil
	}
	keep := snapshot.Settings.Keep
	recording.Prune(w.Home.Recordings(), core.Cutoff(now, keep.Recordings), recording.MaxTotal)
	err := errors.Join(
		w.Store.Prune(now),
		w.Store.ForgetChats(core.Cutoff(now, keep.Chats)),
		w.Checkpoints.Prune(ctx, now, keep.Checkpoints),
	)
	if keep.History > 0 {
		err = errors.Join(err, w.Store.Forget(ctx, core.Cutoff(now, keep.History)))
	}
	if keep.History+keep.Chats > 0 {
		w.announce()
	}
	return err
}
