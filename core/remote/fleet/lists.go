package fleet

import (
	"context"
	"slices"
	"sync"
	"time"

	"skerry/core"
)

// gatherTime is how long a list waits for each answer from a machine.
const gatherTime = 2 * time.Second

// An asker puts a query to one machine.
type asker func(query core.Query, answer any) error

// A lister gives one machine's part of a list.
type lister[T any] func(ask asker) ([]T, error)

// listerOf lists what one query gives.
func listerOf[T any](query core.QueryFor[[]T]) lister[T] {
	return func(ask asker) (items []T, err error) {
		err = ask(query, &items)
		return items, err
	}
}

// history gives a page of all machines' past sessions. Any one machine may have all that come before it.
func (f *Fleet) history(ctx context.Context, q core.History) ([]core.Session, error) {
	from := max(q.Skip, 0)
	to := from + min(max(q.Limit, 0), core.MaxPage)
	latest := func(ask asker) (sessions []core.Session, err error) {
		for len(sessions) < to {
			wanted := min(to-len(sessions), core.MaxPage)
			var page []core.Session
			err = ask(core.History{Skip: len(sessions), Limit: wanted}, &page)
			sessions = append(sessions, page...)
			if err != nil || len(page) < wanted {
				break
			}
		}
		return sessions, err
	}
	all, err := gather(ctx, f, latest, func(m *machine, s *core.Session) (string, time.Time) {
		if m != nil {
			*s = m.asRemote(*s)
		}
		return s.ID, s.HeardAt
	})
	return all[min(from, len(all)):min(to, len(all))], err
}

// gather joins the lists of this machine and of those that answer, latest first.
// Each item passes through take, with nil for this machine.
func gather[T any](
	ctx context.Context, f *Fleet, list lister[T], take func(*machine, *T) (id string, at time.Time),
) (all []T, err error) {
	machines := slices.DeleteFunc(f.all(), func(m *machine) bool { return !m.connected() })
	parts := make([][]T, len(machines))
	var asking sync.WaitGroup
	for i, m := range machines {
		asking.Go(func() {
			// One that fails then shows as offline.
			parts[i], _ = list(func(query core.Query, answer any) error {
				ctx, cancel := context.WithTimeout(ctx, gatherTime)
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
	for i, m := range machines {
		for _, item := range parts[i] {
			if id, _ := take(m, &item); len(id) >= minIDLength {
				f.rememberID(m, id)
				all = append(all, item)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b T) int {
		_, first := take(nil, &a)
		_, second := take(nil, &b)
		return second.Compare(first)
	})
	return all, err
}
