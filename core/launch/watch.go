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
	checkEvery  = 700 * time.Millisecond
	familyEvery = 10 * time.Second
	// An agent that sends no events counts as working until its terminal has been still for this long.
	stillAfter = 3 * time.Second
)

// A activity is what a terminal itself has last told of its session.
type activity struct {
	outputAt time.Time
	gate     *core.Message
	state    core.State
}

// Run looks after the terminals until ctx ends. With none, it sleeps.
func (l *Launcher) Run(ctx context.Context) {
	defer l.shutDown()
	l.forget(func(*hostedTerminal) bool { return false })
	for {
		var again <-chan time.Time
		if l.checkTerminals() {
			again = time.After(checkEvery)
		}
		select {
		case <-ctx.Done():
			return
		case <-again:
		case <-l.terminalAdded:
		}
	}
}

func (l *Launcher) shutDown() {
	l.background.Wait()
	l.mu.Lock()
	all := slices.Collect(maps.Values(l.terminals))
	l.mu.Unlock()
	for _, term := range all {
		if term.Fragile && !term.Lost {
			l.background.Go(func() { l.stopTerminal(term) })
		}
	}
	l.background.Wait()
}

func (l *Launcher) checkTerminals() (some bool) {
	l.mu.Lock()
	all := slices.Collect(maps.Values(l.terminals))
	l.mu.Unlock()
	for _, term := range all {
		l.mu.Lock()
		session := l.Hub.Session(term.Session)
		ended := term.Runner.Ended()
		skip := term.busy || term.Lost || term.joining
		unconnected := term.Structured && term.conversation == nil
		some = some || !term.Lost
		term.seenAlive = term.seenAlive || !ended
		term.busy = term.busy || !skip && ended
		l.mu.Unlock()
		switch {
		case skip:
		case ended:
			l.background.Go(func() { l.handleExit(term) })
		case session == nil || !session.Live():
		case unconnected:
			l.mu.Lock()
			term.joining = true
			l.mu.Unlock()
			l.background.Go(func() { l.rejoin(term, session) })
		case !session.Reports:
			l.reportActivity(term, session)
		case session.Step.Kind == core.CallRun && (session.HeardAt.After(term.familyAt.Add(-2*checkEvery)) || time.Since(term.familyAt) > familyEvery):
			family := process.Family(term.Runner.ID)
			l.mu.Lock()
			term.family = family
			term.familyAt = time.Now()
			l.mu.Unlock()
		}
	}
	return some
}

func (l *Launcher) rejoin(term *hostedTerminal, session *core.Session) {
	start := adapter.LaunchSpec{
		LaunchChoices: core.LaunchChoices{Mode: session.Mode},
		Resume:        session.Native,
		Folder:        session.Cwd,
		Rejoin:        true,
		Spoken:        session.Task != "",
		Busy:          session.Busy(),
	}
	if _, err := l.connect(term, l.Agents.Named(term.Agent), start, core.Facts{}); err != nil {
		slog.Warn("cannot rejoin a conversation", "session", session.ID, "error", err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	term.joining = false
}

// reportActivity goes by a terminal's recording, so that a still one costs no look at its screen.
func (l *Launcher) reportActivity(term *hostedTerminal, session *core.Session) {
	now := term.activity
	for _, part := range recording.List(l.Home.Recordings(), term.Terminal.Terminal) {
		now.outputAt = part.At
	}
	stirred := !now.outputAt.Equal(term.activity.outputAt)
	if launcher, ok := l.Agents.Named(term.Agent).(adapter.Launcher); ok && stirred {
		now.gate = launcher.Gate(l.hostOf(term.Hosting).Screen(l.Lifetime, term.Terminal.Terminal))
	}
	e := core.Event{Kind: core.Sensed, State: core.Idle}
	if now.gate != nil {
		e.State, e.Text = core.Waiting, now.gate.Error()
	} else if time.Since(now.outputAt) < stillAfter {
		e.State = core.Working
	}
	now.state = e.State
	if e.State != term.activity.state || e.Text != session.Question ||
		stirred && time.Since(session.HeardAt) > core.QuietAfter/2 {
		l.report(term, e)
	}
	term.activity = now
}
