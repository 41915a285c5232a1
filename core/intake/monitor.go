package intake

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/process"
)

const (
	// The monitor looks this often at a session whose turn has just ended tentatively, is busy, or is idle.
	endingEvery = 100 * time.Millisecond
	busyEvery   = 500 * time.Millisecond
	idleEvery   = 1500 * time.Millisecond
	// endingFor is how long after a tentative end the monitor keeps to endingEvery.
	endingFor = 2 * time.Second
	// processesEvery is how often processes are checked at most.
	processesEvery = time.Second
	// followFor is how long after a turn an agent's records can still tell of it.
	followFor = 8 * time.Second
	// A record that is dated more than clockSlack ahead was written before the clock was set back.
	clockSlack = 5 * time.Second
)

// A monitor polls the processes and the records of live sessions.
type monitor struct {
	hub       Hub
	agents    adapter.Agents
	snapshots <-chan core.Snapshot
	trackers  map[string]*tracker // by session id
	checkedAt time.Time           // when processes were last checked
}

// A tracker is what the monitor keeps of one session between looks.
type tracker struct {
	// poll reads the agent's records. It is replaced when the session's runner or transcript changes.
	poll       adapter.Poll
	runner     core.Runner
	transcript string

	end tentativeEnd
}

// Run watches the live sessions for what no hook reports, until ctx ends. It sleeps while there are none.
func (in *Intake) Run(ctx context.Context) {
	snapshots, err := in.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	m := &monitor{hub: in.Hub, agents: in.Agents, snapshots: snapshots}
	for ctx.Err() == nil {
		interval := m.look(in.Hub.Rows(), time.Now())
		switch interval {
		case 0:
			m.sleepUntilBusy(ctx, nil)
		case idleEvery:
			m.sleepUntilBusy(ctx, time.After(idleEvery))
		default:
			select {
			case <-ctx.Done():
			case <-core.NextAlignedTick(interval):
			}
		}
	}
}

// sleepUntilBusy returns when a session is busy or alarm fires. With no alarm, any live session ends the sleep.
func (m *monitor) sleepUntilBusy(ctx context.Context, alarm <-chan time.Time) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-alarm:
			return
		case snapshot := <-m.snapshots:
			for _, session := range snapshot.Sessions {
				if session.Busy() || (alarm == nil && session.Live()) {
					return
				}
			}
		}
	}
}

// look reports what is new in each live session. It returns how soon to look again, or zero if no session is live.
func (m *monitor) look(sessions []*core.Session, now time.Time) time.Duration {
	checkProcesses := now.Sub(m.checkedAt) >= processesEvery
	if checkProcesses {
		m.checkedAt = now
	}
	var interval time.Duration
	var events []core.Event
	ended := map[process.ID]bool{}
	trackers := make(map[string]*tracker, len(m.trackers))
	for _, row := range sessions {
		if !row.Live() {
			continue
		}
		session := *row
		if wanted := intervalFor(session, now); interval == 0 || wanted < interval {
			interval = wanted
		}
		t := m.trackers[session.ID]
		if t == nil {
			t = &tracker{}
		}
		trackers[session.ID] = t
		agent := m.agents.Named(session.Agent)

		news := t.read(agent, session, now)
		if !session.EndingAt.IsZero() && t.end.hooksOver(agent, session, now) {
			news = append(news, core.Event{Kind: core.HooksEnded, At: t.end.at})
		}
		if checkProcesses {
			news = append(news, m.processNews(agent, session, ended, now)...)
		}
		for _, e := range news {
			e.Session = session.ID
			e.FromRecords = true
			events = append(events, e)
		}
	}
	m.trackers = trackers
	if len(events) > 0 {
		_, _ = m.hub.Report(events...) // fails only when Skerry is stopping
	}
	return interval
}

// processNews returns the events that a session's processes show.
func (m *monitor) processNews(
	agent adapter.Agent,
	session core.Session,
	ended map[process.ID]bool,
	now time.Time,
) []core.Event {
	var news []core.Event
	asksInTerminal := session.State == core.Waiting && !m.hub.Latest().Asks(session.ID)
	if asksInTerminal && answeredInTerminal(agent, session, now) {
		news = append(news, core.Event{Kind: core.DialogClosed, At: now})
	}
	if hasEnded(agent, session, ended) {
		news = append(news, core.Event{Kind: core.SessionEnded, At: now, Facts: core.Facts{Runner: session.Runner}})
	}
	return news
}

// intervalFor returns how often a session is to be looked at.
func intervalFor(session core.Session, now time.Time) time.Duration {
	switch {
	case now.Sub(session.EndingAt) < endingFor:
		return endingEvery
	case session.Busy():
		return busyEvery
	}
	return idleEvery
}

// hasEnded reports whether a session is over. The map ended caches which processes have ended,
// since one process can run many sessions.
func hasEnded(agent adapter.Agent, session core.Session, ended map[process.ID]bool) bool {
	runner := session.Runner.ID
	if _, checked := ended[runner]; !checked {
		ended[runner] = runner.PID != 0 && runner.Ended()
	}
	if ended[runner] {
		return true
	}
	detector, ok := agent.(adapter.EndDetector)
	return ok && detector.HasEnded(session)
}

// read returns what is new in the agent's own records.
func (t *tracker) read(agent adapter.Agent, session core.Session, now time.Time) []core.Event {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("an adapter panicked", "agent", session.Agent, "cause", cause, "stack", string(debug.Stack()))
			t.poll = func(time.Time) []core.Event { return nil }
		}
	}()
	follower, ok := agent.(adapter.RecordFollower)
	if !ok || !session.HasReported || session.Hosting.Structured {
		return nil
	}
	hadTurn := t.poll != nil || session.State == core.Done || session.Task != ""
	justHadTurn := hadTurn && now.Sub(session.ChangedAt) <= followFor
	if !session.Busy() && !justHadTurn {
		return nil
	}
	if t.poll == nil || t.runner != session.Runner || t.transcript != session.Transcript {
		t.runner = session.Runner
		t.transcript = session.Transcript
		t.poll = follower.Follow(session)
	}
	fromTheFuture := func(e core.Event) bool { return e.At.Sub(now) > clockSlack }
	return slices.DeleteFunc(t.poll(now), fromTheFuture)
}
