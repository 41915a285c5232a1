package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"skerry/core"
)

// A list waits for each answer from a machine only so long. A phone has nothing of its own to show, and its link is
// often slow.
const (
	gatherTime      = 2 * time.Second
	phoneGatherTime = 30 * time.Second
)

func (f *Fleet) gatherTime() time.Duration {
	if f.Local == nil {
		return phoneGatherTime
	}
	return gatherTime
}

// An asker puts a query to one machine.
type asker func(query core.Query, answer any) error

// A lister returns one machine's part of a list.
type lister[T any] func(ask asker) ([]T, error)

// listerOf returns a lister that puts one query.
func listerOf[T any](query core.QueryFor[[]T]) lister[T] {
	return func(ask asker) (items []T, err error) {
		err = ask(query, &items)
		return items, err
	}
}

// history returns a page of all machines' past sessions. Every session up to the page's end may be
// from one machine, so each machine is asked for that many.
func (f *Fleet) history(ctx context.Context, q core.History) ([]core.Session, error) {
	from := max(q.Skip, 0)
	to := from + min(max(q.Limit, 0), core.MaxPage)
	there := q.HistoryFilter // no machine knows what it is called here
	there.Machine = ""
	there.Here = false
	latest := func(ask asker) (sessions []core.Session, err error) {
		for len(sessions) < to {
			wanted := min(to-len(sessions), core.MaxPage)
			var page []core.Session
			err = ask(core.History{HistoryFilter: there, Skip: len(sessions), Limit: wanted}, &page)
			sessions = append(sessions, page...)
			if err != nil || len(page) < wanted {
				break
			}
		}
		return sessions, err
	}
	all, err := gather(ctx, f, latest, placePastSession)
	// This drops the machines that were not asked for, and what a machine sends that is too old to know of filters.
	all = slices.DeleteFunc(all, func(s core.Session) bool { return !q.Matches(&s) })
	from = min(from, len(all))
	to = min(to, len(all))
	return all[from:to], err
}

// pastSessions returns all machines' answers to a query for sessions that have ended.
func (f *Fleet) pastSessions(ctx context.Context, q core.QueryFor[[]core.Session]) ([]core.Session, error) {
	return gather(ctx, f, listerOf(q), placePastSession)
}

// placePastSession names a session's machine, which is nil for this one, and returns the session's id and time.
func placePastSession(m *machine, s *core.Session) (string, time.Time) {
	if m != nil {
		*s = m.asRemote(*s)
	}
	return s.ID, s.HeardAt
}

// search returns the latest hits from all machines.
func (f *Fleet) search(ctx context.Context, q core.Search) ([]core.SearchHit, error) {
	hits, err := gather(ctx, f, listerOf(q), func(m *machine, hit *core.SearchHit) (string, time.Time) {
		if m != nil {
			hit.Project = m.name + ":" + hit.Project
		}
		return hit.Session, hit.At
	})
	// The sessions that were found by their titles have no Seq, and go first.
	slices.SortStableFunc(hits, func(a, b core.SearchHit) int { return cmp.Compare(min(a.Seq, 1), min(b.Seq, 1)) })
	limit := max(q.Limit, 0)
	return hits[:min(limit, len(hits))], err
}

// outboxItems returns the items of all machines' outboxes, oldest first.
func (f *Fleet) outboxItems(ctx context.Context, q core.OutboxItems) ([]core.OutboxItem, error) {
	items, err := gather(ctx, f, listerOf(q), func(_ *machine, item *core.OutboxItem) (string, time.Time) {
		return item.ID, item.At
	})
	slices.SortStableFunc(items, func(a, b core.OutboxItem) int { return a.At.Compare(b.At) })
	return items, err
}

// An adopter returns an item's id and time. Given a machine, it first marks the item as that machine's.
type adopter[T any] func(from *machine, item *T) (id string, at time.Time)

// gather joins the lists of this machine and of the connected machines that answer, latest first.
func gather[T any](ctx context.Context, f *Fleet, list lister[T], adopt adopter[T]) (all []T, err error) {
	machines := f.connectedMachines()
	if f.Local == nil && len(machines) == 0 {
		machines = f.all() // to wait for those that are connecting, and to learn why the others cannot answer
	}
	parts := make([][]T, len(machines))
	failures := make([]error, len(machines))
	var asking sync.WaitGroup
	for i, m := range machines {
		asking.Go(func() {
			parts[i], failures[i] = list(func(query core.Query, answer any) error {
				ctx, cancel := context.WithTimeout(ctx, f.gatherTime())
				defer cancel()
				return m.ask(ctx, query, answer)
			})
		})
	}
	all = []T{}
	if f.Local != nil {
		var local []T
		local, err = list(func(query core.Query, answer any) error { return f.Local.Ask(ctx, query, answer) })
		all = append(all, local...)
	}
	asking.Wait()
	if len(machines) == 0 {
		return all, err
	}
	// A machine that fails shows as offline. But with no answer at all, an empty list would be untrue.
	if f.Local == nil && !slices.Contains(failures, nil) {
		if errors.Is(failures[0], context.DeadlineExceeded) {
			return nil, machines[0].offline()
		}
		return nil, failures[0]
	}
	for i, m := range machines {
		for _, item := range parts[i] {
			if id, _ := adopt(m, &item); len(id) >= minIDLength {
				f.rememberID(m, id)
				all = append(all, item)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b T) int {
		_, first := adopt(nil, &a)
		_, second := adopt(nil, &b)
		return second.Compare(first)
	})
	return all, err
}
