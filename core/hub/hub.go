// Package hub owns the live state, changes it one step at a time, and is the [core.Client]
// inside the process. Slow work runs beside it and reports back as events.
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

	// A step runs on its caller's goroutine under this lock, which is cheaper than waking another.
	mu      sync.Mutex
	stopped bool
	state   *live.State
	frame   core.Snapshot // all of a snapshot that is not in state
	news    news          // of the step under way
	// waiting has the callers of each request, oldest first. A question that is sent again has two for a moment.
	waiting                    map[string][]chan core.Decision
	people, programs, features watchers
	saver                      saver
	alarm                      *time.Timer
	alarmAt                    time.Time
}

// New makes a hub with the sessions that were live. It works until [Hub.Run] returns.
func New(store Store, sessions []core.SessionRecord, limits []core.Limit, settings core.Settings, demo bool) *Hub {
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
	h.ring()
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

// step changes the state, and then journals, answers and publishes what that brings about. If the effects
// are not safe yet, it gives a channel that is closed once the store has taken or refused them.
func (h *Hub) step(change func(now time.Time)) (saved <-chan struct{}, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stopped {
		return nil, core.ErrNotRunning
	}
	now := time.Now()
	h.state.Tick(now) // first, so that nothing is decided past its deadline
	change(now)
	return h.finishStep(now), nil
}

func (h *Hub) finishStep(now time.Time) (saved <-chan struct{}) {
	effects := h.state.TakeEffects()
	saved = h.keep(effects.Changes, now)
	h.publish(now)
	for _, answer := range effects.Answers {
		h.answer(answer.Request, answer.Decision)
	}
	h.saveIfDue(now)
	h.setAlarm(now)
	return saved
}

// setAlarm arranges a step for when time alone gives the hub something to do. What can
// wait a little is given time to go with the next event, since waking up costs as much as one.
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
		h.alarm = time.AfterFunc(next.Sub(now), h.ring)
		return
	}
	h.alarm.Reset(next.Sub(now))
}

func (h *Hub) ring() {
	_, _ = h.step(func(time.Time) { h.alarmAt = time.Time{} })
}

// do makes a change that watchers must hear of, and returns once its effects are safe or the store has proved slow.
func (h *Hub) do(change func(now time.Time)) error {
	saved, err := h.step(func(now time.Time) {
		change(now)
		h.news = notable
	})
	awaitSave(saved)
	return err
}

// try is do for a change that can fail.
func (h *Hub) try(change func(now time.Time) error) (err error) {
	if stopped := h.do(func(now time.Time) { err = change(now) }); stopped != nil {
		return stopped
	}
	return err
}

// Report takes in events. They are safe from a kill when it returns, unless both the journal and the
// store are in trouble. If the last one is [core.Asked], the channel gives its decision; otherwise it is nil.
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
func (h *Hub) Responsive() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.stopped
}
