// Package checkpoint takes checkpoints around turns, shows what changed between them, and puts files back.
package checkpoint

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
	"skerry/platform/workers"
)

const (
	// patience is how long an agent is kept waiting for a checkpoint.
	patience = 900 * time.Millisecond
	// A project that has not been used for this long is dropped from memory.
	keepLoaded = 30 * time.Minute
	tidyEvery  = 15 * time.Minute
	pruneEvery = 6 * time.Hour
)

// Hub is what checkpoints need of the hub.
type Hub interface {
	core.Asker
	Session(id string) *core.Session
	Settings() *core.Settings
	WatchStates(ctx context.Context) (<-chan core.Snapshot, error)
	Report(events ...core.Event) (<-chan core.Decision, error)
	SetProblem(problem core.Problem)
}

// Deps is what a manager works with.
type Deps struct {
	// Lifetime ends the checkpoints that are being taken.
	Lifetime context.Context
	Hub      Hub
	Log      Log
	Host     adapter.Host
	Agents   adapter.Agents
	// Folder is where checkpoints are stored.
	Folder string
	// Note adds words for the agent to a session's next turn.
	Note func(core.Session, string) error
}

// A Manager looks after the checkpoints of one host.
type Manager struct {
	Deps

	listed   gitListing
	counts   counts
	windows  windows
	jobs     workers.Pool
	prunedAt time.Time

	opening sync.Mutex
	opened  *storage.Store
	// forgetting keeps a prune or an erase from taking what a restore is about to need.
	forgetting sync.RWMutex
	storing    sync.Mutex
	lost       []storage.Turn

	mu       sync.Mutex
	projects map[string]*project
	queues   map[*project][]job  // those that have yet to start
	running  map[string]*running // by session
	closed   map[string]bool     // sessions whose turn the user has closed
	restores map[string]int      // under way, by session
	stopped  bool
}

// running is a turn that hooks have begun and not yet ended.
type running struct {
	project *project
	turn    *turn // which only the project's jobs touch
	folder  string
	since   time.Time
	// moves counts the times that the session has been let go on to change files. It lasts from turn to turn.
	moves *atomic.Int64
	over  bool
	// sealed says that it is over for good, and finished is closed once its last job is done.
	sealed   bool
	finished <-chan struct{}
}

// New returns a manager. It opens the storage at its first use.
func New(deps Deps) *Manager {
	return &Manager{
		Deps:     deps,
		lost:     lostEarlier(deps.Folder),
		projects: map[string]*project{},
		running:  map[string]*running{},
		queues:   map[*project][]job{},
		closed:   map[string]bool{},
		restores: map[string]int{},
	}
}

// Handlers returns the actions and queries that this feature serves.
func (k *Manager) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(k.changed),
		core.OnQuery(k.fileDiff),
		core.OnQuery(k.fileDiffs),
		core.OnAction(k.restore),
		core.OnAction(k.closeTurn),
	}
}

// Run ends the turns that no hook ends, and drops idle projects from memory.
func (k *Manager) Run(ctx context.Context) {
	defer k.unwatchAll()
	defer k.stop()
	snapshots, err := k.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	k.complain(k.withVault(func(*storage.Store) error { return nil })) // which clears up after a restore that was killed
	tidy := time.NewTicker(tidyEvery)
	defer tidy.Stop()
	for {
		select {
		case snapshot, open := <-snapshots:
			if !open {
				return
			}
			k.endIdleTurns(&snapshot)
		case now := <-tidy.C:
			k.unloadUnused(now)
		}
	}
}

// Prune keeps the vault within its size, and within a number of days.
func (k *Manager) Prune(ctx context.Context, now time.Time, days int) error {
	if now.Sub(k.prunedAt) < pruneEvery {
		return nil
	}
	k.prunedAt = now
	k.forgetting.Lock()
	defer k.forgetting.Unlock()
	return k.withVault(func(v *storage.Store) error {
		return v.Prune(ctx, now, time.Duration(days)*24*time.Hour, storage.MaxTotal, k.unloadUnused(now))
	})
}

// Erase forgets all that no running turn needs.
func (k *Manager) Erase(ctx context.Context) error {
	k.forgetting.Lock()
	defer k.forgetting.Unlock()
	if err := k.Settled(ctx); err != nil {
		return err
	}
	k.sealEnded()
	now := time.Now().Add(time.Millisecond)
	inUse := k.unloadUnused(now.Add(keepLoaded))
	if len(inUse) > 0 {
		now = k.oldestTurn(now)
	}
	return k.withVault(func(v *storage.Store) error {
		k.storing.Lock()
		err := k.storeLost(v) // so that they go with the rest
		k.storing.Unlock()
		return errors.Join(err, v.Erase(ctx, now, inUse))
	})
}

// sealEnded keeps the turns that are over from being opened again.
func (k *Manager) sealEnded() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, r := range k.running {
		r.sealed = r.sealed || r.over
	}
}

// ForgetPrompts blanks the prompts of the chosen turns, and leaves nothing of them in the file.
// A turn has only the [core.Headline] of its prompt.
func (k *Manager) ForgetPrompts(ctx context.Context, chosen func(session, prompt string) bool) error {
	var blanked []<-chan struct{}
	k.mu.Lock()
	for _, r := range k.running {
		t := r.turn
		blanked = append(blanked, k.enqueue(r.project, func() error {
			if chosen(t.Session, t.Prompt) {
				t.Prompt = ""
			}
			return nil
		}))
	}
	k.mu.Unlock()
	for _, done := range blanked {
		<-done
	}
	return k.withVault(func(v *storage.Store) error { return v.ForgetPrompts(ctx, chosen) })
}

// Settled waits for the checkpoints that are under way.
func (k *Manager) Settled(ctx context.Context) error {
	var last []chan struct{}
	k.mu.Lock()
	for _, p := range k.projects {
		if p.pending > 0 {
			last = append(last, p.last)
		}
	}
	k.mu.Unlock()
	for _, done := range last {
		select {
		case <-done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// vault opens the checkpoints when they are first needed. After a failure, the next use tries again.
func (k *Manager) vault() (*storage.Store, error) {
	k.opening.Lock()
	defer k.opening.Unlock()
	if k.opened != nil {
		return k.opened, nil
	}
	v, err := storage.Open(k.Folder)
	if err != nil {
		return nil, err
	}
	k.complain(k.recoverRestores(v))
	k.opened = v
	return v, nil
}

func (k *Manager) withVault(use func(*storage.Store) error) error {
	if !files.Exists(k.Folder) {
		return nil
	}
	v, err := k.vault()
	if err != nil {
		return err
	}
	return use(v)
}

func (k *Manager) stop() {
	k.mu.Lock()
	k.stopped = true
	k.mu.Unlock()
	k.jobs.Close()
	k.opening.Lock()
	defer k.opening.Unlock()
	if k.opened != nil {
		_ = k.opened.Close()
	}
}

func (k *Manager) endIdleTurns(snapshot *core.Snapshot) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.running)+len(k.closed) == 0 {
		return
	}
	sessions := make(map[string]*core.Session, len(snapshot.Sessions))
	for i := range snapshot.Sessions {
		sessions[snapshot.Sessions[i].ID] = &snapshot.Sessions[i]
	}
	for id, r := range k.running {
		session := sessions[id]
		k.endIfIdle(r, session)
		if r.over && (session == nil || !session.Live()) && isClosed(r.finished) {
			delete(k.running, id)
		}
	}
	for id := range k.closed {
		if session := sessions[id]; session == nil || !session.Busy() {
			delete(k.closed, id)
		}
	}
}

// endIfIdle needs the lock.
func (k *Manager) endIfIdle(r *running, session *core.Session) {
	// What is known of the session may be from before the turn began.
	if !r.over && session != nil && !session.Busy() && !session.HeardAt.Before(r.since) {
		k.end(session.ID, r, ending{at: time.Now()})
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

func (k *Manager) unloadUnused(now time.Time) (inUse []int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	busy := map[*project]bool{}
	for _, r := range k.running {
		busy[r.project] = busy[r.project] || !r.over
	}
	for root, p := range k.projects {
		if !busy[p] && p.pending == 0 && now.Sub(p.usedAt) > keepLoaded {
			p.unwatch()
			delete(k.projects, root)
			k.windows.forgetArea(root)
		} else {
			inUse = append(inUse, p.id.Load())
		}
	}
	return inUse
}

// oldestTurn gives a time before which no open turn began, with room for those that are still closing.
func (k *Manager) oldestTurn(oldest time.Time) time.Time {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, r := range k.running {
		if (!r.over || r.project.pending > 0) && r.since.Before(oldest) {
			oldest = r.since
		}
	}
	return oldest.Add(-hookTime)
}

// project needs the lock.
func (k *Manager) project(root string) *project {
	if k.projects[root] == nil {
		k.projects[root] = &project{keeper: k, tree: git.Tree{Root: root, Host: k.Host}, open: map[string]*turn{}}
	}
	return k.projects[root]
}

// revised tells the screens to list a session's changes again.
func (k *Manager) revised(session string) {
	news := core.Event{Kind: core.Revised, Session: session, At: time.Now()}
	_, _ = k.Hub.Report(news) // fails only when Skerry is stopping
}

func (k *Manager) complain(err error) {
	if err != nil && k.Lifetime.Err() == nil {
		k.Hub.SetProblem(
			core.Problem{Topic: "checkpoints", Past: true, Message: core.NewMessage("problem.checkpoints", "Cause", err)},
		)
	}
}
