package hub

import (
	"context"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

// registerOwnHandlers registers the calls that need nothing but the live state.
func (h *Hub) registerOwnHandlers() {
	h.actions = map[string]func(context.Context, core.Action) error{}
	h.queries = map[string]func(context.Context, core.Query) (any, error){}
	h.results = map[string]func() error{}
	h.Register(
		core.OnAction(h.deny),
		core.OnAction(h.answerQuestions),
		core.OnAction(h.dismiss),
		core.OnAction(h.extend),
		core.OnAction(h.show),
		core.OnAction(h.press),
		core.OnAction(h.reportShortcuts),
		core.OnQuery(h.current),
		core.OnQuery(h.callerMayChange),
		core.OnQuery(h.wholeRequest),
	)
}

func (h *Hub) deny(ctx context.Context, a core.Deny) error {
	decision := core.Decision{Verdict: core.Denied, Reason: a.Reason}
	return h.Decide(ctx, a.Request, core.Settlement{Decision: decision})
}

func (h *Hub) answerQuestions(ctx context.Context, a core.Answer) error {
	decision := core.Decision{Verdict: core.Answered, Answers: a.Answers}
	return h.Decide(ctx, a.Request, core.Settlement{Decision: decision})
}

func (h *Hub) dismiss(ctx context.Context, a core.Dismiss) error {
	return h.try(func(now time.Time) error {
		how := byCaller(ctx, core.Settlement{At: now})
		return h.state.Dismiss(a.Item, how)
	})
}

func (h *Hub) extend(_ context.Context, a core.ExtendRequest) error {
	return h.try(func(now time.Time) error { return h.state.Extend(a.Request, now) })
}

func (h *Hub) show(context.Context, core.Show) error {
	return h.do(func(time.Time) { h.frame.ShowCount++ })
}

func (h *Hub) current(context.Context, core.CurrentSnapshot) (core.Snapshot, error) {
	return *h.Latest(), nil
}

func (h *Hub) callerMayChange(ctx context.Context, _ core.MayChange) (bool, error) {
	return h.mayChange(ctx), nil
}

func (h *Hub) wholeRequest(_ context.Context, q core.WholeRequest) (core.Request, error) {
	var request core.Request
	err := h.try(func(time.Time) (err error) {
		request, err = h.state.Request(q.Request)
		return err
	})
	return request, err
}

// byCaller returns the settlement, credited to the person who is calling.
func byCaller(ctx context.Context, how core.Settlement) core.Settlement {
	caller := core.CallerOf(ctx)
	how.By = core.ByPerson
	how.From = caller.Name
	how.Via = caller.Via
	return how
}

// Decide settles a request in the name of the person who is calling.
func (h *Hub) Decide(ctx context.Context, request string, how core.Settlement) error {
	return h.Settle(request, byCaller(ctx, how))
}

// Settle settles a request as how says.
func (h *Hub) Settle(request string, how core.Settlement) error {
	return h.try(func(now time.Time) error {
		how.At = now
		return h.state.Decide(request, how)
	})
}

func (h *Hub) press(_ context.Context, a core.PressShortcut) error {
	return h.try(func(time.Time) error {
		if !h.people.has(core.Desktop) {
			return core.NewMessage("error.noIsland")
		}
		h.frame.Presses++
		h.frame.Pressed = a.Key
		return nil
	})
}

func (h *Hub) reportShortcuts(_ context.Context, a core.ReportShortcuts) error {
	return h.do(func(time.Time) {
		isAboutShortcut := func(p core.Problem) bool { return strings.HasPrefix(p.Topic, core.ShortcutTopic) }
		h.frame.Problems = slices.DeleteFunc(slices.Clone(h.frame.Problems), isAboutShortcut)
		for _, problem := range a.Problems {
			h.setProblem(problem)
		}
	})
}
