package hub

import (
	"context"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

// routeOwn registers what concerns the live state itself.
func (h *Hub) routeOwn() {
	h.actions = map[string]func(context.Context, core.Action) error{}
	h.queries = map[string]func(context.Context, core.Query) (any, error){}
	h.results = map[string]func() error{}

	Handle(h, func(ctx context.Context, a core.Deny) error {
		return h.Decide(ctx, a.Request, core.Settlement{Decision: core.Decision{Verdict: core.Denied, Reason: a.Reason}})
	})
	Handle(h, func(ctx context.Context, a core.Answer) error {
		return h.Decide(ctx, a.Request, core.Settlement{Decision: core.Decision{Verdict: core.Answered, Answers: a.Answers}})
	})
	Handle(h, func(ctx context.Context, a core.Dismiss) error {
		return h.try(func(now time.Time) error { return h.state.Dismiss(a.Item, byCaller(ctx, core.Settlement{At: now})) })
	})
	Handle(h, func(_ context.Context, a core.Extend) error {
		return h.try(func(now time.Time) error { return h.state.Extend(a.Request, now) })
	})
	Handle(h, func(context.Context, core.Show) error { return h.do(func(time.Time) { h.frame.ShowCount++ }) })
	Handle(h, h.press)
	Handle(h, h.reportShortcuts)

	Answer(h, func(context.Context, core.Current) (core.Snapshot, error) { return *h.Latest(), nil })
	Answer(h, func(ctx context.Context, _ core.MayChange) (bool, error) { return h.mayChange(ctx), nil })
	Answer(h, func(_ context.Context, q core.WholeRequest) (request core.Request, err error) {
		err = h.try(func(time.Time) (err error) {
			request, err = h.state.Request(q.Request)
			return err
		})
		return request, err
	})
}

func byCaller(ctx context.Context, how core.Settlement) core.Settlement {
	caller := core.CallerOf(ctx)
	how.By, how.From, how.Via = core.ByPerson, caller.Name, caller.Via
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

// SetRules tells screens of the rules in force.
func (h *Hub) SetRules(version string, notices []core.Notice) {
	_ = h.do(func(time.Time) { h.frame.RulesVersion, h.frame.Notices = version, notices })
}

func (h *Hub) press(_ context.Context, a core.Press) error {
	return h.try(func(time.Time) error {
		if !h.people.has(core.Desktop) {
			return core.NewMessage("error.noIsland")
		}
		h.frame.Presses, h.frame.Pressed = h.frame.Presses+1, a.Key
		return nil
	})
}

func (h *Hub) reportShortcuts(_ context.Context, a core.ReportShortcuts) error {
	return h.do(func(time.Time) {
		h.frame.Problems = slices.DeleteFunc(slices.Clone(h.frame.Problems), func(p core.Problem) bool {
			return strings.HasPrefix(p.Topic, core.ShortcutTopic)
		})
		for _, problem := range a.Problems {
			h.setProblem(problem)
		}
	})
}
