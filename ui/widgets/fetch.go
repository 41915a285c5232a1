package widgets

import (
	"context"
	"reflect"

	"skerry/core"
)

// A Fetch has at most one query under way. The zero Fetch has none.
type Fetch[A any] struct {
	query  core.QueryFor[A]
	cancel context.CancelFunc
	again  func() // repeats the query after its answer
	serial int    // changes when a query is stopped, so that its late answer is dropped
}

// Ask calls done with the answer, on the loop. A different query cancels the one that is under way.
// The same query is asked again once the first has been answered.
func (f *Fetch[A]) Ask(e Env, query core.QueryFor[A], done func(A, error)) {
	if f.cancel != nil && reflect.DeepEqual(query, f.query) {
		f.again = func() { f.Ask(e, query, done) }
		return
	}
	f.Stop()
	serial := f.serial
	cancellable := e
	cancellable.Ctx, f.cancel = context.WithCancel(e.Ctx)
	f.query = query
	Ask(cancellable, query, func(answer A, err error) {
		if serial != f.serial {
			return
		}
		again := f.again
		f.Stop()
		done(answer, err)
		if again != nil && !f.Pending() {
			again()
		}
	})
}

// Stop cancels the query that is under way.
func (f *Fetch[A]) Stop() {
	if f.cancel != nil {
		f.cancel()
	}
	f.cancel = nil
	f.again = nil
	f.serial++
}

// Pending reports whether a query is under way.
func (f *Fetch[A]) Pending() bool { return f.cancel != nil }
