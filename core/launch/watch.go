package launch

import (
	"context"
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
)

// A sense is what a terminal itself has last told of its session.
type sense struct {
	outputAt time.Time
	gate     *core.Message
	state    core.State
}

// Run looks after the terminals until ctx ends. With none, it sleeps.
func (l *Launcher) Run(ctx context.Context) {
	defer l.stop()
	l.forget(func(*hosted) bool { return false })
	for {
		var again <-chan time.Time
		if l.look() {
			again = time.After(lookEvery)
		}
		select {
		case <-ctx.Done():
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
		session := l.Hub.Session(h.Session)
		ended := h.Runner.Ended()
		skip := h.busy || h.Lost || h.joining
		unconnected := h.Structured && h.conversation == nil
		some = some || !h.Lost
		h.seen = h.seen || !ended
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
			h.family = family
			h.familyAt = time.Now()
			l.mu.Unlock()
		}
	}
	return some
}

func (l *Launcher) rejoin(h *hosted, session *core.Session) {
	start := adapter.LaunchSpec{
		LaunchChoices: core.LaunchChoices{Mode: session.Mode},
		Resume:        session.Native,
		Folder:        session.Cwd,
		Rejoin:        true,
		Spoken:        session.Task != "",
		Busy:          session.Busy(),
	}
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
		now.gate = launcher.Gate(l.hostOf(h.Hosting).Screen(l.Lifetime, h.Terminal.Terminal))
	}
	e := core.Event{Kind: core.Sensed, State: core.Idle}
	if now.gate != nil {
		e.State, e.Text = core.Waiting, now.gate.Error()
	} else if time.Since(now.outputAt) < stillAfter {
		e.State = core.Working
	}
	now.state = e.State
	if e.State != h.sensing.state || e.Text != session.Question ||
		stirred && time.Since(session.HeardAt) > core.QuietAfter/2 {
		l.report(h, e)
	}
	h.sensing = now
}
