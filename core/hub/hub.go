// Package hub owns the live state, on one goroutine, and is the [core.Client]
// inside the process. Slow work runs beside it and reports back as events.
package hub

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/core/live"
)

// maxBatch bounds how many waiting jobs share one commit.
const maxBatch = 128

// A Hub is the one owner of sessions and requests.
type Hub struct {
	router
	store   Store
	jobs    chan job
	stopped chan struct{}
	latest  atomic.Pointer[view]

	// Only the hub's goroutine touches these.
	state *live.State
	frame core.Snapshot // all of a snapshot that is not in state
	// waiting has the callers of each request, oldest first. A question that is sent again has two for a moment.
	waiting  map[string][]chan core.Decision
	watchers map[chan core.Snapshot]core.Audience
	pace     pace
	saver    saver
}

type job struct {
	change func(now time.Time)
	done   chan struct{}
}

// New makes a hub with the sessions that were live. It works once [Hub.Run] is called.
func New(store Store, sessions []core.SessionRecord, limits []core.Limit, settings core.Settings, demo bool) *Hub {
	h := &Hub{
		store: store, jobs: make(chan job, maxBatch), stopped: make(chan struct{}),
		state: live.New(sessions), frame: core.Snapshot{Demo: demo}, saver: newSaver(),
		waiting: map[string][]chan core.Decision{}, watchers: map[chan core.Snapshot]core.Audience{},
	}
	h.state.SetLimits(limits)
	h.useSettings(settings)
	h.routeOwn()
	h.publish()
	return h
}

// Run serves until ctx ends, and then hands every open request back to its agent.
func (h *Hub) Run(ctx context.Context) {
	go h.keepSaving()
	timer := time.NewTimer(0)
	defer timer.Stop()
	var armedFor time.Time
	for {
		var batch []job
		select {
		case <-ctx.Done():
			h.stop()
			return
		case <-timer.C:
			armedFor = time.Time{}
		case err := <-h.saver.results:
			h.saved(err)
		case first := <-h.jobs:
			batch = append(batch, first)
			for len(batch) < maxBatch && len(h.jobs) > 0 {
				batch = append(batch, <-h.jobs)
			}
		}
		h.work(batch)
		if next := h.nextTick(); !next.IsZero() && (armedFor.IsZero() || next.Before(armedFor)) {
			armedFor = next
			timer.Reset(time.Until(next))
		}
	}
}

// work carries out jobs together. With none, it does what time has brought.
func (h *Hub) work(batch []job) {
	now := time.Now()
	h.state.Tick(now) // first, so that nothing is decided past its deadline
	changed := len(batch) == 0 || h.saver.late
	for _, j := range batch {
		if j.change != nil {
			j.change(now)
			changed = true
		}
	}
	h.commit(now)
	if changed {
		h.publish()
	}
	for _, j := range batch {
		close(j.done)
	}
}

// nextTick says when time alone gives the hub something to do; zero means never.
func (h *Hub) nextTick() time.Time {
	due := []time.Time{h.state.NextTick()}
	if h.pace.owed {
		due = append(due, h.pace.next)
	}
	if h.saver.underWay == nil && !h.saver.backlog.empty() {
		due = append(due, cmp.Or(h.saver.retryAt, time.Now()))
	}
	due = slices.DeleteFunc(due, time.Time.IsZero)
	if len(due) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(due, time.Time.Compare)
}

func (h *Hub) stop() {
	now := time.Now()
	h.state.Close(now)
	h.commit(now)
	h.finishSaving()
	for watcher := range h.watchers {
		close(watcher)
	}
	close(h.stopped)
}

// do runs change on the hub's goroutine, and returns once its effects are stored or the store has proved slow.
func (h *Hub) do(change func(now time.Time)) error {
	j := job{change: change, done: make(chan struct{})}
	select {
	case h.jobs <- j:
	case <-h.stopped:
		return core.ErrNotRunning
	}
	select {
	case <-j.done:
		return nil
	case <-h.stopped:
		return core.ErrNotRunning
	}
}

// try is do for a change that can fail.
func (h *Hub) try(change func(now time.Time) error) (err error) {
	if stopped := h.do(func(now time.Time) { err = change(now) }); stopped != nil {
		return stopped
	}
	return err
}

// Report takes in events, and stores them before it returns unless that is slow. If the last one is
// [core.Asked], the channel gives its decision; otherwise it is nil.
func (h *Hub) Report(events ...core.Event) (<-chan core.Decision, error) {
	var decision chan core.Decision
	if n := len(events); n > 0 && events[n-1].Kind == core.Asked {
		decision = make(chan core.Decision, 1)
	}
	return decision, h.do(func(time.Time) {
		if decision != nil {
			request := events[len(events)-1].Request
			h.waiting[request] = append(h.waiting[request], decision)
		}
		for _, e := range events {
			h.state.Apply(e)
		}
	})
}

// Amend changes the live state in a way that no event does.
func (h *Hub) Amend(change func(state *live.State, now time.Time)) error {
	return h.do(func(now time.Time) { change(h.state, now) })
}

// Announce changes a part of the snapshot that a feature owns.
func (h *Hub) Announce(change func(*core.Snapshot)) {
	_ = h.do(func(time.Time) { change(&h.frame) })
}

// answer gives a request's decision to the caller that has waited longest.
func (h *Hub) answer(request string, decision core.Decision) {
	callers := h.waiting[request]
	if len(callers) == 0 {
		return
	}
	callers[0] <- decision
	h.waiting[request] = callers[1:]
	if len(callers) == 1 {
		delete(h.waiting, request)
	}
}

// Abandon closes a request whose answer can no longer reach its agent.
// Decision is what [Hub.Report] gave: a request that has since been sent again stays open.
func (h *Hub) Abandon(request string, decision <-chan core.Decision) {
	_ = h.do(func(now time.Time) {
		callers := h.waiting[request]
		if len(callers) > 0 && callers[len(callers)-1] == decision {
			h.state.Abandon(request, now)
		}
	})
}

// Responsive returns once the hub has worked through what was waiting, or false if it has stopped.
func (h *Hub) Responsive() bool { return h.do(nil) == nil }

// SetSettings puts new settings to use.
func (h *Hub) SetSettings(settings core.Settings) {
	_ = h.do(func(time.Time) { h.useSettings(settings) })
}

func (h *Hub) useSettings(settings core.Settings) {
	h.frame.Settings = settings
	h.state.SetWait(time.Duration(settings.WaitSeconds) * time.Second)
}

// SetProblem tells the user of a problem. One without a message clears its topic.
func (h *Hub) SetProblem(problem core.Problem) {
	_ = h.do(func(time.Time) { h.setProblem(problem) })
}

func (h *Hub) setProblem(problem core.Problem) {
	problems := slices.DeleteFunc(slices.Clone(h.frame.Problems), func(p core.Problem) bool { return p.Topic == problem.Topic })
	if problem.Message != nil {
		slog.Warn("problem", "topic", problem.Topic, "message", problem.Message.Error())
		problems = append(problems, problem)
	}
	h.frame.Problems = problems
}
