package launch

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/launch/recording"
	"skerry/platform/process"
)

const (
	lookEvery   = 700 * time.Millisecond
	familyEvery = 10 * time.Second
	// An agent that sends no events counts as working until its terminal has been still for this long.
	stillAfter = 3 * time.Second
	// An agent's program may be a script that starts the real one.
	mostWrappers = 3
)

// A sense is what a terminal itself has last told of its session.
type sense struct {
	outputAt time.Time
	gate     *core.Message
	state    core.State
}

// Run looks after the terminals until the launcher's context ends. With none, it sleeps.
func (l *Launcher) Run() {
	defer l.stop()
	l.forget(func(*hosted) bool { return false })
	for {
		var again <-chan time.Time
		if l.look() {
			again = time.After(lookEvery)
		}
		select {
		case <-l.ctx.Done():
			return
		case <-again:
		case <-l.stirred:
		}
	}
}

func (l *Launcher) stop() {
	l.working.Wait()
	l.mu.Lock()
	all := slices.Collect(maps.Values(l.hosted))
	l.mu.Unlock()
	for _, h := range all {
		if h.Fragile && !h.Lost {
			l.working.Go(func() { l.clear(h) })
		}
	}
	l.working.Wait()
}

func (l *Launcher) look() (some bool) {
	l.mu.Lock()
	all := slices.Collect(maps.Values(l.hosted))
	l.mu.Unlock()
	for _, h := range all {
		l.mu.Lock()
		session, ended := l.Hub.Session(h.Session), h.Runner.Ended()
		skip, unconnected := h.busy || h.Lost || h.joining, h.Structured && h.conversation == nil
		some, h.seen = some || !h.Lost, h.seen || !ended
		h.busy = h.busy || !skip && ended
		l.mu.Unlock()
		switch {
		case skip:
		case ended:
			l.working.Go(func() { l.exited(h) })
		case session == nil || !session.Live():
		case unconnected:
			l.mu.Lock()
			h.joining = true
			l.mu.Unlock()
			l.working.Go(func() { l.rejoin(h, session) })
		case !session.Reports:
			l.sense(h, session)
		case session.Step.Kind == core.CallRun && (session.HeardAt.After(h.familyAt.Add(-2*lookEvery)) || time.Since(h.familyAt) > familyEvery):
			family := process.Family(h.Runner.ID)
			l.mu.Lock()
			h.family, h.familyAt = family, time.Now()
			l.mu.Unlock()
		}
	}
	return some
}

func (l *Launcher) rejoin(h *hosted, session *core.Session) {
	start := adapter.LaunchSpec{LaunchChoices: core.LaunchChoices{Mode: session.Mode}, Resume: session.Native, Folder: session.Cwd, Rejoin: true, Spoken: session.Task != "", Busy: session.Busy()}
	if _, err := l.connect(h, l.Agents.Named(h.Agent), start, core.Facts{}); err != nil {
		slog.Warn("cannot rejoin a conversation", "session", session.ID, "error", err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	h.joining = false
}

// sense goes by a terminal's recording, so that a still one costs no look at its screen.
func (l *Launcher) sense(h *hosted, session *core.Session) {
	now := h.sensing
	for _, part := range recording.List(l.Home.Recordings(), h.Terminal.Terminal) {
		now.outputAt = part.At
	}
	stirred := !now.outputAt.Equal(h.sensing.outputAt)
	if launcher, ok := l.Agents.Named(h.Agent).(adapter.Launcher); ok && stirred {
		now.gate = launcher.Gate(l.hostOf(h.Hosting).Screen(l.ctx, h.Terminal.Terminal))
	}
	e := core.Event{Kind: core.Sensed, State: core.Idle}
	if now.gate != nil {
		e.State, e.Text = core.Waiting, now.gate.Error()
	} else if time.Since(now.outputAt) < stillAfter {
		e.State = core.Working
	}
	if now.state = e.State; e.State != h.sensing.state || e.Text != session.Question || stirred && time.Since(session.HeardAt) > core.QuietAfter/2 {
		l.report(h, e)
	}
	h.sensing = now
}

// Claim tells whether a hook's session runs in one of Skerry's terminals, and if so adds that to its facts.
// What the agent there has started, such as another agent, is no such session.
func (l *Launcher) Claim(facts *core.Facts, hookPID int) {
	l.arrivals.await(facts.Agent)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.hosted) == 0 {
		return
	}
	lineage, _ := process.Lineage(cmp.Or(facts.Runner.PID, hookPID))
	for _, h := range l.hosted {
		depth := slices.IndexFunc(lineage, func(p process.Info) bool { return p.ID == h.Runner.ID })
		row := l.Hub.Session(h.Session)
		if depth < 0 || depth > mostWrappers || h.Agent != facts.Agent || h.Structured || facts.Runner.Unattended && depth > 0 {
			continue
		}
		if row != nil && row.Reports && row.Runner.ID != cmp.Or(facts.Runner.ID, h.Runner.ID) {
			continue
		}
		if facts.Runner.PID == 0 {
			facts.Runner = h.Runner
		}
		facts.Hosting, facts.Runner.TmuxSocket, facts.Runner.TmuxPane = h.Hosting, h.Runner.TmuxSocket, h.Runner.TmuxPane
		if row != nil && !row.Reports && row.Native != facts.Native && l.Store.Record(l.Store.SessionID(facts.Agent, facts.Native)) == nil {
			_ = l.Store.Alias(facts.Agent, facts.Native, h.Session) // it holds for this run all the same
		}
		// After /clear and the like, another session is in there.
		if now := l.Store.SessionID(facts.Agent, facts.Native); now != h.Session {
			if row != nil && row.Live() {
				_, _ = l.Hub.Report(core.Event{Kind: core.SessionEnded, Session: h.Session, At: time.Now()})
			}
			h.Session = now
			l.save(h)
		}
	}
}
