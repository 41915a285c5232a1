// Package hub owns the live state, and is the [core.Client] inside the core's process.
//
// Every change is one step under one lock: the package live changes the state, and the hub then journals
// the changes, publishes a snapshot and answers waiting hooks. Slow work runs beside the hub and reports
// back as events. The hub also routes commands and queries to the features that have registered for them.
package hub

import (
	"context"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/hub/live"
)

// A Hub is the one owner of sessions and requests.
type Hub struct {
	router
	store Store
	view  view

	// mu guards the fields below. A step runs on its caller's goroutine, which is cheaper than waking another.
	mu      sync.Mutex
	stopped bool
	state   *live.State
	frame   core.Snapshot // the parts of the snapshot that do not come from state
	news    news          // how soon watchers must hear of the step under way
	saver   saver
	// waiting has the callers that wait for each request's decision, oldest first.
	// A question that is sent again has two callers for a moment.
	waiting map[string][]chan core.Decision

	people   watchers // screens that can answer requests
	programs watchers // clients that only read
	features watchers // see [Hub.WatchStates]

	alarm   *time.Timer // takes a step when no event does
	alarmAt time.Time   // zero while the alarm is off
}

// New returns a hub with the sessions that were live. The hub works until [Hub.Run] returns.
func New(store Store, sessions []core.SessionRecord, limits []core.PlanLimit, settings core.Settings, demo bool) *Hub {
	h := &Hub{
		store:    store,
		view:     view{places: map[string]int{}},
		state:    live.New(sessions),
		frame:    core.Snapshot{Demo: demo},
		waiting:  map[string][]chan core.Decision{},
		people:   newWatchers(progressForPeople),
		programs: newWatchers(0),
		features: newWatchers(progressForFeatures),
	}
	h.state.SetLimits(limits)
	h.useSettings(settings)
	h.registerOwnHandlers()
	h.view.update(h.frame, h.state.TakeRows(), h.state)
	return h
}

// Run lets time pass until ctx ends, and then hands every open request back to its agent.
func (h *Hub) Run(ctx context.Context) {
	h.onAlarm()
	<-ctx.Done()
	_, _ = h.step(func(now time.Time) {
		h.state.Close(now)
		h.stopped = true
	})
	h.finishSaving()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.alarm != nil {
		h.alarm.Stop()
	}
	for _, group := range h.groups() {
		group.close()
	}
}

// step calls change under the lock, and then journals, publishes and answers what that brings about. If the changes
// are not safe from a kill yet, step returns a channel that is closed once the store has taken or refused them.
func (h *Hub) step(change func(now time.Time)) (saved <-chan struct{}, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stopped {
		return nil, core.ErrNotRunning
	}
	now := time.Now()
	h.state.Tick(now) // comes first, so that no request is decided past its deadline
	change(now)
	return h.finishStep(now), nil
}

func (h *Hub) finishStep(now time.Time) (saved <-chan struct{}) {
	effects := h.state.TakeEffects()
	saved = h.queueForSaving(effects.StoreBatch, now)
	h.publish(now)
	for _, answer := range effects.Answers {
		h.answer(answer.Request, answer.Decision)
	}
	h.saveIfDue(now)
	h.setAlarm(now)
	return saved
}

// setAlarm arranges a step for when time alone gives the hub something to do. Work that can wait a little gets some
// slack, so that it may go with the next event: waking up costs as much as an event.
func (h *Hub) setAlarm(now time.Time) {
	next := core.Earliest(h.state.Due(), h.saver.deadline())
	for _, group := range h.groups() {
		next = core.Earliest(next, group.deadline)
	}
	if next.Equal(h.alarmAt) {
		return
	}
	h.alarmAt = next
	if next.IsZero() {
		h.alarm.Stop()
		return
	}
	if h.alarm == nil {
		h.alarm = time.AfterFunc(next.Sub(now), h.onAlarm)
		return
	}
	h.alarm.Reset(next.Sub(now))
}

// onAlarm takes a step in which only time passes.
func (h *Hub) onAlarm() {
	_, _ = h.step(func(time.Time) { h.alarmAt = time.Time{} })
}

// do makes a change that watchers must hear of. It returns once the change is safe from a kill, or the store has
// proved slow.
func (h *Hub) do(change func(now time.Time)) error {
	saved, err := h.step(func(now time.Time) {
		change(now)
		h.news = notable
	})
	awaitSave(saved)
	return err
}

// try is do for a change that can fail.
func (h *Hub) try(change func(now time.Time) error) error {
	var changeErr error
	err := h.do(func(now time.Time) { changeErr = change(now) })
	if err != nil {
		return err
	}
	return changeErr
}

// Report applies events. They are safe from a kill when it returns, unless both the journal and the store are in
// trouble. If the last event is [core.Asked], the channel delivers its decision. Otherwise the channel is nil.
func (h *Hub) Report(events ...core.Event) (<-chan core.Decision, error) {
	var decision chan core.Decision
	if n := len(events); n > 0 && events[n-1].Kind == core.Asked {
		decision = make(chan core.Decision, 1)
	}
	saved, err := h.step(func(time.Time) {
		if decision != nil {
			request := events[len(events)-1].Request
			h.waiting[request] = append(h.waiting[request], decision)
		}
		for _, e := range events {
			h.state.Apply(e)
		}
		h.news = max(h.news, progress)
	})
	if decision == nil { // a verdict never waits for the database
		awaitSave(saved)
	}
	return decision, err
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

// Abandon closes a request whose answer can no longer reach its agent. The channel decision is the one that
// [Hub.Report] returned: if the request has since been sent again, it stays open for its new caller.
func (h *Hub) Abandon(request string, decision <-chan core.Decision) {
	_ = h.do(func(now time.Time) {
		callers := h.waiting[request]
		if len(callers) > 0 && callers[len(callers)-1] == decision {
			h.state.Abandon(request, now)
		}
	})
}

// Responsive returns once the hub has worked through what was waiting, or false if it has stopped.
func (h *Hub) Responsive() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.stopped
}
