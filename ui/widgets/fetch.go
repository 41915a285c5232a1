package widgets

import (
	"context"
	"reflect"

	"skerry/core"
)

// A Fetch keeps one query on its way at a time. The zero Fetch has none.
type Fetch[A any] struct {
	query  core.QueryFor[A]
	cancel context.CancelFunc
	again  func()
	serial int
}

// Ask calls done with the answer, on the loop. Another query cancels it; the same one is asked again afterwards.
func (f *Fetch[A]) Ask(e Env, query core.QueryFor[A], done func(A, error)) {
	if f.cancel != nil && reflect.DeepEqual(query, f.query) {
		f.again = func() { f.Ask(e, query, done) }
		return
	}
	f.Stop()
	cancellable, serial := e, f.serial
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

// Stop drops the query that is on its way.
func (f *Fetch[A]) Stop() {
	if f.cancel != nil {
		f.cancel()
	}
	f.cancel = nil
	f.again = nil
	f.serial++
}

// Pending reports whether one is.
func (f *Fetch[A]) Pending() bool { return f.cancel != nil }
