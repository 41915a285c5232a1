package intake

import (
	"cmp"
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
	endingEvery    = 100 * time.Millisecond // for the first moments after a turn's tentative end
	endingFor      = 2 * time.Second
	busyEvery      = 500 * time.Millisecond
	idleEvery      = 1500 * time.Millisecond
	processesEvery = time.Second // at most
	// An agent's records can still tell of a turn for this long after it.
	followFor = 8 * time.Second
	// A record stamped this far ahead was written before the clock was set back.
	clockSlack = 5 * time.Second
)

type monitor struct {
	hub       Hub
	agents    adapter.Agents
	snapshots <-chan core.Snapshot
	following map[string]*following
	checkedAt time.Time
}

// A following is what the monitor keeps of a session. Its poll lasts while the process and the transcript stay.
type following struct {
	runner     core.Runner
	transcript string
	poll       adapter.Poll
	ending     ending
}

// Run watches the live sessions for what no hook reports, until ctx ends. With none, it sleeps.
func (in *Intake) Run(ctx context.Context) {
	snapshots, err := in.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	m := &monitor{hub: in.Hub, agents: in.Agents, snapshots: snapshots}
	for ctx.Err() == nil {
		switch again := m.look(in.Hub.Rows(), time.Now()); again {
		case 0:
			m.sleepUntilBusy(ctx, nil)
		case idleEvery:
			m.sleepUntilBusy(ctx, time.After(idleEvery))
		default:
			select {
			case <-ctx.Done():
			case <-core.NextBeat(again):
			}
		}
	}
}

// sleepUntilBusy also wakes at alarm or, if there is none, for any live session.
func (m *monitor) sleepUntilBusy(ctx context.Context, alarm <-chan time.Time) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-alarm:
			return
		case snapshot := <-m.snapshots:
			for _, session := range snapshot.Sessions {
				if session.Busy() || alarm == nil && session.Live() {
					return
				}
			}
		}
	}
}

// look gives how soon to look again, or zero if no session is live.
func (m *monitor) look(sessions []*core.Session, now time.Time) (again time.Duration) {
	checkProcesses := now.Sub(m.checkedAt) >= processesEvery
	if checkProcesses {
		m.checkedAt = now
	}
	var events []core.Event
	ended := map[process.ID]bool{}
	still := make(map[string]*following, len(m.following))
	for _, row := range sessions {
		if !row.Live() {
			continue
		}
		session := *row
		again = min(cmp.Or(again, idleEvery), paceFor(session, now))
		f := cmp.Or(m.following[session.ID], &following{})
		still[session.ID] = f
		agent := m.agents.Named(session.Agent)

		news := f.read(agent, session, now)
		if !session.EndingAt.IsZero() && f.ending.hooksOver(agent, session, now) {
			news = append(news, core.Event{Kind: core.HooksOver, At: f.ending.at})
		}
		asksThere := session.State == core.Waiting && !m.hub.Latest().Asks(session.ID)
		if checkProcesses && asksThere && answeredInTerminal(agent, session, now) {
			news = append(news, core.Event{Kind: core.Resumed, At: now})
		}
		if checkProcesses && over(agent, session, ended) {
			news = append(news, core.Event{Kind: core.SessionEnded, At: now, Facts: core.Facts{Runner: session.Runner}})
		}
		for _, e := range news {
			e.Session = session.ID
			e.Observed = true
			events = append(events, e)
		}
	}
	m.following = still
	if len(events) > 0 {
		_, _ = m.hub.Report(events...) // fails only when Skerry is stopping
	}
	return again
}

func paceFor(session core.Session, now time.Time) time.Duration {
	switch {
	case now.Sub(session.EndingAt) < endingFor:
		return endingEvery
	case session.Busy():
		return busyEvery
	}
	return idleEvery
}

// over notes in ended what it finds out, since one process can run many sessions.
func over(agent adapter.Agent, session core.Session, ended map[process.ID]bool) bool {
	runner := session.Runner.ID
	if _, checked := ended[runner]; !checked {
		ended[runner] = runner.PID != 0 && runner.Ended()
	}
	lodger, ok := agent.(adapter.EndDetector)
	return ended[runner] || ok && lodger.HasEnded(session)
}

// read gives what is new in the agent's own records.
func (f *following) read(agent adapter.Agent, session core.Session, now time.Time) []core.Event {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("an adapter panicked", "agent", session.Agent, "cause", cause, "stack", string(debug.Stack()))
			f.poll = func(time.Time) []core.Event { return nil }
		}
	}()
	follower, ok := agent.(adapter.RecordFollower)
	if !ok || !session.Reports || session.Hosting.Structured {
		return nil
	}
	hadTurn := f.poll != nil || session.State == core.Done || session.Task != ""
	if !session.Busy() && (!hadTurn || now.Sub(session.ChangedAt) > followFor) {
		return nil
	}
	if f.poll == nil || f.runner != session.Runner || f.transcript != session.Transcript {
		f.runner = session.Runner
		f.transcript = session.Transcript
		f.poll = follower.Follow(session)
	}
	return slices.DeleteFunc(f.poll(now), func(e core.Event) bool { return e.At.Sub(now) > clockSlack })
}
