package changes

import (
	"cmp"
	"os"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// A hold is an agent's wait for a job. Its time is set if the agent was let go before the job was done.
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

// A Wait is an agent's for a checkpoint. The nil Wait is none.
type Wait struct {
	done   <-chan struct{}
	finish func()
}

// Over ends the wait if that takes no time, and reports whether it did.
func (w *Wait) Over() bool {
	if w == nil {
		return true
	}
	select {
	case <-w.done:
		w.finish()
		return true
	default:
		return false
	}
}

// Finish takes under a second.
func (w *Wait) Finish() {
	if w != nil {
		w.finish()
	}
}

// Observe takes in a hook's events, before the hub does.
func (k *Keeper) Observe(before *core.Session, events []core.Event) *Wait {
	root := events[0].Facts.Root
	if before != nil {
		root = cmp.Or(root, before.Root)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	o := observation{Keeper: k, hold: &hold{}, root: root, before: before}
	for _, e := range events {
		o.take(e)
	}
	if o.done == nil {
		return nil
	}
	deadline := events[0].At.Add(patience)
	if o.project.overdue && !o.boundary {
		deadline = time.Time{} // it has been kept waiting once for this
	}
	return &Wait{done: o.done, finish: func() {
		timer := time.NewTimer(time.Until(deadline))
		defer timer.Stop()
		select {
		case <-o.done:
		case <-timer.C:
			now := files.Clock()
			o.hold.releasedAt.Store(&now)
			k.mu.Lock()
			o.project.overdue = o.project.pending > 0
			k.mu.Unlock()
		}
		if o.moves != nil {
			o.moves.Add(1)
		}
	}}
}

// An observation is one hook's call. It holds the keeper's lock.
type observation struct {
	*Keeper
	hold   *hold
	root   string
	before *core.Session

	project  *project
	done     <-chan struct{}
	boundary bool
	moves    *atomic.Int64
}

func (o *observation) take(e core.Event) {
	r := o.running[e.Session]
	open := r != nil && !r.over
	switch e.Kind {
	case core.SessionStarted:
		if p := o.here(); p != nil { // so that the first turn's checkpoint is a quick one
			o.enqueue(p, p.sweep)
		}
	case core.Prompted:
		if e.Text != "" || !open {
			o.begin(e, core.TurnWhole)
		}
	case core.TurnDone, core.TurnFailed, core.Interrupted:
		parked := e.Kind == core.TurnDone && (len(e.Background) > 0 || e.Background == nil && o.before != nil && len(o.before.Subagents) > 0)
		if open && e.Subagent == "" && !parked {
			o.project, o.done, o.boundary, o.moves = r.project, o.end(e.Session, r, e.At), true, nil
		}
	case core.ToolStarted, core.Resumed:
		if !open && mayWrite(e.Call) {
			r = o.begin(e, core.TurnPartial)
		}
		if r != nil && mayWrite(e.Call) {
			p, from, hold := r.project, files.Clock(), o.hold
			o.project, o.moves, o.done = p, r.moves, o.enqueue(p, func() error { return p.toolStarts(e, from, hold) })
		}
	case core.ToolFinished, core.ToolFailed, core.ToolClosed:
		if open && mayWrite(e.Call) {
			p := r.project
			o.project, o.done = p, o.enqueue(p, func() error { return p.toolEnded(e) })
		}
	default:
	}
}

func (o *observation) here() *project {
	if info, err := os.Stat(o.root); err != nil || !info.IsDir() {
		return nil
	}
	return o.Keeper.project(files.Resolve(o.root))
}

func (o *observation) begin(e core.Event, state core.TurnState) *running {
	p, previous := o.here(), o.running[e.Session]
	r := &running{project: p, since: e.At, moves: new(atomic.Int64)}
	if previous != nil {
		if r.moves = previous.moves; !previous.over {
			o.end(e.Session, previous, e.At.Add(-time.Millisecond))
		}
	}
	if p == nil {
		return nil
	}
	t := newTurn(e, o.root, p.tree.Root, state)
	r.turn = t
	moved, hold := watchMoves(r.moves), o.hold
	o.running[e.Session], o.project, o.boundary = r, p, true
	o.done = o.enqueue(p, func() error { return p.begin(t, hold, func() bool { return moved() || o.isOver(r) }) })
	return r
}

func (k *Keeper) isOver(r *running) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return r.over
}

// end needs the lock.
func (k *Keeper) end(session string, r *running, at time.Time) <-chan struct{} {
	r.over = true
	moved := watchMoves(r.moves)
	return k.enqueue(r.project, func() error { return r.project.end(session, at, moved) })
}

func watchMoves(moves *atomic.Int64) (moved func() bool) {
	before := moves.Load()
	return func() bool { return moves.Load() != before }
}
