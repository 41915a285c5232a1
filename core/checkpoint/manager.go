// Package checkpoint takes checkpoints around turns, shows what changed between them, and puts files back.
//
// [Manager.Observe] turns a hook's events into jobs, which each project runs one at a time. A job sweeps the project:
// it compares each file's stamp (size, times and inode) with the last stamp, and stores the files that differ. Every
// open turn is told of each change, and the windows of time in which tools ran decide who is blamed for it. A file is
// "covered" if sweeps look at it. Queries and restores work on a set, which is the stored changes of one turn or of
// a whole session.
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
	// maxWait is how long an agent is kept waiting for a checkpoint.
	maxWait = 900 * time.Millisecond
	// A project that has not been used for keepLoaded is dropped from memory.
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
	// Note adds a text for the agent to a session's next turn.
	Note func(core.Session, string) error
	// ForkPoint returns the commit at which the branch of a checkout has left its base.
	ForkPoint func(ctx context.Context, root string) (string, error)
}

// A Manager looks after the checkpoints of one host.
type Manager struct {
	Deps

	listed   gitListing
	counts   lineCounts
	windows  windows
	jobs     workers.Pool
	prunedAt time.Time
	// salt goes into each file's version, so that a device cannot test guesses at a secret file's content against it.
	salt string

	openMu sync.Mutex
	opened *storage.Store

	// pruneMu keeps a prune or an erase from removing what a restore is about to need.
	pruneMu sync.RWMutex

	lostMu sync.Mutex
	lost   []storage.Turn // the turns that could not be stored

	mu       sync.Mutex
	projects map[string]*project // by root
	queues   map[*project][]job  // the jobs that have yet to start
	running  map[string]*running // by session
	closed   map[string]bool     // the sessions whose turn the user has closed
	restores map[string]int      // how many are under way, by session
	stopped  bool
}

// running is a session's latest turn, as its hooks see it. The manager's lock guards it.
type running struct {
	project *project
	turn    *turn  // only the project's jobs touch the turn's fields
	folder  string // the project's root as the agent names it
	since   time.Time
	// releases counts the times that the session was let go on to run a tool that may change files.
	// All turns of a session share one counter.
	releases *atomic.Int64
	// over means that the turn has ended, and sealed that it can never be opened again.
	over   bool
	sealed bool
	// finished is closed once the turn's last job is done.
	finished <-chan struct{}
}

// New returns a manager. It opens the storage at its first use.
func New(deps Deps) *Manager {
	return &Manager{
		Deps:     deps,
		salt:     core.NewID(),
		lost:     lostEarlier(deps.Folder),
		projects: map[string]*project{},
		running:  map[string]*running{},
		queues:   map[*project][]job{},
		closed:   map[string]bool{},
		restores: map[string]int{},
	}
}

// Handlers returns the actions and queries that this feature serves.
func (m *Manager) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(m.changeSet),
		core.OnQuery(m.fileDiff),
		core.OnQuery(m.fileDiffs),
		core.OnAction(m.restore),
		core.OnAction(m.closeTurn),
		core.OnAction(m.markSeen),
	}
}

// Run ends the turns that no hook ends, and drops idle projects from memory.
func (m *Manager) Run(ctx context.Context) {
	defer m.unwatchAll()
	defer m.stop()
	snapshots, err := m.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	// Opening the store cleans up after a restore that was killed.
	m.reportProblem(m.withStore(func(*storage.Store) error { return nil }))
	tidy := time.NewTicker(tidyEvery)
	defer tidy.Stop()
	for {
		select {
		case snapshot, open := <-snapshots:
			if !open {
				return
			}
			m.endIdleTurns(&snapshot)
		case now := <-tidy.C:
			m.unloadUnused(now)
		}
	}
}

// Prune keeps the store within its size limit, and forgets what is older than a number of days.
func (m *Manager) Prune(ctx context.Context, now time.Time, days int) error {
	if now.Sub(m.prunedAt) < pruneEvery {
		return nil
	}
	m.prunedAt = now
	m.pruneMu.Lock()
	defer m.pruneMu.Unlock()
	return m.withStore(func(store *storage.Store) error {
		age := time.Duration(days) * 24 * time.Hour
		inUse := m.unloadUnused(now)
		return store.Prune(ctx, now, age, storage.MaxTotal, inUse)
	})
}

// Erase forgets all that no running turn needs.
func (m *Manager) Erase(ctx context.Context) error {
	m.pruneMu.Lock()
	defer m.pruneMu.Unlock()
	if err := m.WaitForCheckpoints(ctx); err != nil {
		return err
	}
	m.sealEnded()
	now := time.Now().Add(time.Millisecond)
	inUse := m.unloadUnused(now.Add(keepLoaded))
	if len(inUse) > 0 {
		now = m.oldestTurn(now)
	}
	return m.withStore(func(store *storage.Store) error {
		m.lostMu.Lock()
		err := m.storeLost(store) // so that the lost turns are erased too
		m.lostMu.Unlock()
		return errors.Join(err, store.Erase(ctx, now, inUse))
	})
}

// sealEnded keeps the turns that are over from being opened again.
func (m *Manager) sealEnded() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.running {
		r.sealed = r.sealed || r.over
	}
}

// ForgetPrompts blanks the prompts of the chosen turns, and leaves nothing of them in the file.
// A turn has only the [core.FirstLine] of its prompt.
func (m *Manager) ForgetPrompts(ctx context.Context, chosen func(session, prompt string) bool) error {
	var blanked []<-chan struct{}
	m.mu.Lock()
	for _, r := range m.running {
		t := r.turn
		blanked = append(blanked, m.enqueue(r.project, func() error {
			if chosen(t.Session, t.Prompt) {
				t.Prompt = ""
			}
			return nil
		}))
	}
	m.mu.Unlock()
	for _, done := range blanked {
		<-done
	}
	return m.withStore(func(store *storage.Store) error { return store.ForgetPrompts(ctx, chosen) })
}

// WaitForCheckpoints waits for the checkpoints that are under way.
func (m *Manager) WaitForCheckpoints(ctx context.Context) error {
	var last []chan struct{}
	m.mu.Lock()
	for _, p := range m.projects {
		if p.pending > 0 {
			last = append(last, p.last)
		}
	}
	m.mu.Unlock()
	for _, done := range last {
		select {
		case <-done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// openStore opens the store when it is first needed. After a failure, the next call tries again.
func (m *Manager) openStore() (*storage.Store, error) {
	m.openMu.Lock()
	defer m.openMu.Unlock()
	if m.opened != nil {
		return m.opened, nil
	}
	store, err := storage.Open(m.Folder)
	if err != nil {
		return nil, err
	}
	m.reportProblem(m.recoverRestores(store))
	m.opened = store
	return store, nil
}

// withStore calls use with the store, unless no checkpoint has ever been stored.
func (m *Manager) withStore(use func(*storage.Store) error) error {
	if !files.Exists(m.Folder) {
		return nil
	}
	store, err := m.openStore()
	if err != nil {
		return err
	}
	return use(store)
}

func (m *Manager) stop() {
	m.mu.Lock()
	m.stopped = true
	m.mu.Unlock()
	m.jobs.Close()
	m.openMu.Lock()
	defer m.openMu.Unlock()
	if m.opened != nil {
		_ = m.opened.Close()
	}
}

// endIdleTurns ends the turns of sessions that are no longer busy, and forgets the sessions that have ended.
func (m *Manager) endIdleTurns(snapshot *core.Snapshot) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.running)+len(m.closed) == 0 {
		return
	}
	sessions := make(map[string]*core.Session, len(snapshot.Sessions))
	for i := range snapshot.Sessions {
		sessions[snapshot.Sessions[i].ID] = &snapshot.Sessions[i]
	}
	for id, r := range m.running {
		session := sessions[id]
		m.endIfIdle(r, session)
		sessionEnded := session == nil || !session.Live()
		if r.over && sessionEnded && isClosed(r.finished) {
			delete(m.running, id)
		}
	}
	for id := range m.closed {
		if session := sessions[id]; session == nil || !session.Busy() {
			delete(m.closed, id)
		}
	}
}

// endIfIdle ends a turn if its session is no longer busy. The caller holds m.mu.
func (m *Manager) endIfIdle(r *running, session *core.Session) {
	if r.over || session == nil || session.Busy() {
		return
	}
	// What is known of the session may be from before the turn began.
	if !session.HeardAt.Before(r.since) {
		m.end(session.ID, r, ending{at: time.Now()})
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

// unloadUnused drops the idle projects from memory, and returns the ids of the others.
func (m *Manager) unloadUnused(now time.Time) (inUse []int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	busy := map[*project]bool{}
	for _, r := range m.running {
		busy[r.project] = busy[r.project] || !r.over
	}
	for root, p := range m.projects {
		if !busy[p] && p.pending == 0 && now.Sub(p.usedAt) > keepLoaded {
			p.unwatch()
			delete(m.projects, root)
			m.windows.forgetArea(root)
		} else {
			inUse = append(inUse, p.id.Load())
		}
	}
	return inUse
}

// oldestTurn returns a time a little before oldest, and before the start of every turn that is open or still closing.
func (m *Manager) oldestTurn(oldest time.Time) time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.running {
		active := !r.over || r.project.pending > 0
		if active && r.since.Before(oldest) {
			oldest = r.since
		}
	}
	return oldest.Add(-hookTime)
}

// project returns the project at a root, and makes it if need be. The caller holds m.mu.
func (m *Manager) project(root string) *project {
	if m.projects[root] == nil {
		tree := git.Tree{Root: root, Host: m.Host}
		m.projects[root] = &project{manager: m, tree: tree, open: map[string]*turn{}}
	}
	return m.projects[root]
}

// report passes an event to the hub.
func (m *Manager) report(e core.Event) {
	_, _ = m.Hub.Report(e) // fails only when Skerry is stopping
}

// reportRevised tells the screens to list a session's changes again.
func (m *Manager) reportRevised(session string) {
	m.report(core.Event{Kind: core.TimelineRevised, Session: session, At: time.Now()})
}

// reportProblem shows an error to the user, unless it is nil or Skerry is stopping.
func (m *Manager) reportProblem(err error) {
	if err == nil || m.Lifetime.Err() != nil {
		return
	}
	message := core.NewMessage("problem.checkpoints", "Cause", err)
	m.Hub.SetProblem(core.Problem{Topic: "checkpoints", Past: true, Message: message})
}
