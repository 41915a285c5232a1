package checkpoint

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// A hold tells a job whether its agent is still waiting. releasedAt is set if the agent was let go before the job
// was done.
type hold struct{ releasedAt atomic.Pointer[time.Time] }

func (h *hold) released() (at time.Time, early bool) {
	if at := h.releasedAt.Load(); at != nil {
		return *at, true
	}
	return time.Time{}, false
}

func mayWrite(call core.Call) bool {
	return call.Kind == core.CallEdit || call.Kind == core.CallRun || call.Kind == core.CallOther
}

// briefWait is short enough for a hook to wait without being told that Skerry is alive.
const briefWait = 50 * time.Millisecond

// A Wait is an agent's wait for a checkpoint. A nil Wait means that there is nothing to wait for.
type Wait struct {
	done     <-chan struct{}
	deadline time.Time
	finish   func()
}

// Over ends the wait if that takes only a moment, as is usual, and reports whether it did.
func (w *Wait) Over() bool {
	if w == nil {
		return true
	}
	if !isClosed(w.done) {
		// The job is next in line, and is usually done after one yield. That saves a timer, which wakes the process
		// even if it is stopped.
		runtime.Gosched()
	}
	if !w.closedWithin(min(briefWait, time.Until(w.deadline))) {
		return false
	}
	w.finish()
	return true
}

func (w *Wait) closedWithin(patience time.Duration) bool {
	if isClosed(w.done) {
		return true
	}
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-w.done:
		return true
	case <-timer.C:
		return false
	}
}

// Finish waits for the checkpoint or the deadline, whichever comes first. That takes under a second.
func (w *Wait) Finish() {
	if w != nil {
		w.finish()
	}
}

// Observe takes in a hook's events before the hub does, and returns what the agent has to wait for.
// before is the session as it was until these events, or nil if it is new.
func (m *Manager) Observe(before *core.Session, events []core.Event) *Wait {
	facts := events[0].Facts
	if before != nil {
		facts = before.With(facts)
		facts.Root = cmp.Or(events[0].Facts.Root, before.Root)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	o := observation{Manager: m, hold: &hold{}, facts: facts, before: before}
	o.follow(events[0])
	for _, e := range events {
		o.take(e)
	}
	if o.done == nil {
		return nil
	}
	deadline := events[0].At.Add(maxWait)
	if o.project.overdue && !o.boundary {
		deadline = time.Time{} // an agent has already waited in vain for the jobs that are queued
	}
	wait := &Wait{done: o.done, deadline: deadline}
	wait.finish = func() {
		if !wait.closedWithin(time.Until(deadline)) {
			now := files.Clock()
			o.hold.releasedAt.Store(&now)
			m.mu.Lock()
			o.project.overdue = o.project.pending > 0
			m.mu.Unlock()
		}
		if o.releases != nil {
			o.releases.Add(1)
		}
	}
	return wait
}

// An observation handles one call of a hook. The manager's lock is held while its methods run.
type observation struct {
	*Manager
	hold   *hold
	facts  core.Facts
	before *core.Session

	// The events fill in these fields, which say what the agent waits for.
	project  *project
	done     <-chan struct{}
	boundary bool          // the job is the first or the last checkpoint of a turn
	releases *atomic.Int64 // counted up when the agent is let go, unless it is nil
}

// follow takes an open turn along when its session has moved to another checkout.
func (o *observation) follow(e core.Event) {
	r := o.running[e.Session]
	if r == nil {
		return
	}
	if r.over && (o.before == nil || !o.before.Busy()) {
		r.sealed = true
	}
	newPrompt := e.Kind == core.Prompted && e.Text != ""
	if r.over || newPrompt || e.Facts.Root == "" || e.Facts.Root == r.folder {
		return
	}
	if p := o.currentProject(); p != nil && p != r.project {
		o.end(e.Session, r, ending{at: e.At, elsewhere: true})
		o.open(e.Session, p, r.turn, r.since)
	}
}

// take queues the jobs for one event.
func (o *observation) take(e core.Event) {
	r := o.running[e.Session]
	open := r != nil && !r.over
	writes := mayWrite(e.Call) && !o.IsHousekeeping(o.facts, e)
	switch e.Kind {
	case core.SessionStarted:
		if p := o.currentProject(); p != nil { // so that the first turn's checkpoint is a quick one
			o.enqueue(p, p.checkpoint)
		}
	case core.Prompted:
		if e.Text != "" || !open {
			o.begin(e, core.TurnWhole)
		}
	case core.TurnDone, core.TurnFailed, core.Interrupted:
		if open && e.Subagent == "" && !o.goesOnInBackground(e) {
			o.project = r.project
			o.done = o.end(e.Session, r, ending{at: e.At})
			o.boundary = true
			o.releases = nil
		}
	case core.ToolStarted, core.DialogClosed:
		if writes {
			o.toolStarts(e, r)
		}
	case core.ToolFinished, core.ToolFailed, core.ToolClosed:
		if open && writes {
			o.toolEnded(e, r.project)
		}
	default:
	}
}

// goesOnInBackground reports whether an agent says that it is done while its background tasks or subagents still run.
func (o *observation) goesOnInBackground(e core.Event) bool {
	if e.Kind != core.TurnDone {
		return false
	}
	if e.Background != nil {
		return len(e.Background) > 0
	}
	return o.before != nil && len(o.before.Subagents) > 0
}

func (o *observation) toolStarts(e core.Event, r *running) {
	switch {
	case r != nil && !r.over:
	case r != nil && !r.sealed && o.currentProject() == r.project:
		// One of the user's hooks has sent the agent back to work.
		r = o.open(e.Session, r.project, r.turn, r.since)
	default:
		r = o.begin(e, core.TurnPartial)
	}
	if r == nil {
		return
	}
	p := r.project
	from := files.Clock()
	hold := o.hold
	o.project = p
	o.releases = r.releases
	o.done = o.enqueue(p, func() error { return p.toolStarts(e, from, hold) })
}

func (o *observation) toolEnded(e core.Event, p *project) {
	done := o.enqueue(p, func() error { return p.toolEnded(e) })
	if e.Kind == core.ToolClosed && e.Request != "" {
		return // the call was refused, so there is nothing to look at
	}
	o.project = p
	o.done = done
	if e.Kind != core.ToolClosed && e.Call.Kind != core.CallEdit {
		o.enqueue(p, func() error { return p.afterCommand(e.Session) })
	}
}

// currentProject returns the project that the session is in, or nil if its folder does not exist.
func (o *observation) currentProject() *project {
	if info, err := os.Stat(o.facts.Root); err != nil || !info.IsDir() {
		return nil
	}
	return o.Manager.project(files.Resolve(o.facts.Root))
}

// begin ends the session's open turn, if any, and opens a new turn. It returns nil if the session has no folder.
func (o *observation) begin(e core.Event, state core.TurnState) *running {
	if previous := o.running[e.Session]; previous != nil && !previous.over {
		o.end(e.Session, previous, ending{at: e.At.Add(-time.Millisecond)})
	}
	delete(o.closed, e.Session)
	p := o.currentProject()
	if p == nil {
		return nil
	}
	t := newTurn(e, state)
	t.ownFolders = o.ownFolders(o.facts)
	return o.open(e.Session, p, t, e.At)
}

// open queues a turn's first checkpoint in a project. It is taken after the session's previous checkpoint, which may
// be in another project.
func (o *observation) open(session string, p *project, t *turn, since time.Time) *running {
	r := &running{project: p, turn: t, folder: o.facts.Root, since: since, releases: new(atomic.Int64)}
	previous := o.running[session]
	if previous != nil {
		r.releases = previous.releases
	}
	wasReleased := watchReleases(r.releases)
	hold := o.hold
	o.running[session] = r
	o.project = p
	o.boundary = true
	o.done = o.enqueue(p, func() error {
		if previous != nil {
			<-previous.finished
		}
		wentOn := func() bool { return wasReleased() || o.isOver(r) }
		return p.begin(t, r.folder, hold, wentOn)
	})
	return r
}

func (m *Manager) isOver(r *running) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return r.over
}

// end queues a turn's last checkpoint, and returns a channel that is closed once it is taken. The caller holds m.mu.
func (m *Manager) end(session string, r *running, how ending) <-chan struct{} {
	r.over = true
	how.wentOn = watchReleases(r.releases)
	p := r.project
	done := m.enqueue(p, func() error { return p.end(session, how) })
	r.finished = m.enqueue(p, func() error { return p.afterEnd(r.turn) })
	return done
}

// seal keeps a turn from being opened again.
func (m *Manager) seal(session string, t *turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.running[session]; r != nil && r.turn == t {
		r.sealed = true
	}
}

// closeTurn ends a turn for the user. It leaves the session's state alone, since only the agent knows that state.
func (m *Manager) closeTurn(ctx context.Context, a core.CloseTurn) error {
	session, err := core.Ask(ctx, m.Hub, core.FindSession{Session: a.Session})
	if err != nil {
		return err
	}
	m.mu.Lock()
	m.closed[session.ID] = true
	if r := m.running[session.ID]; r != nil {
		r.sealed = true
		if !r.over {
			m.end(session.ID, r, ending{at: time.Now()})
		}
	}
	m.mu.Unlock()
	m.awaitCheckpoint(ctx, session.ID)
	m.reportRevised(session.ID)
	return nil
}

// watchReleases returns a function that reports whether the session has been let go on since this call.
func watchReleases(releases *atomic.Int64) (wasReleased func() bool) {
	before := releases.Load()
	return func() bool { return releases.Load() != before }
}
