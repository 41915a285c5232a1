// Package widgets holds the small parts that Skerry's views are made of: text, icons, buttons, fields, lists, dialogs
// and layouts. It also has [Env], through which a view reaches the core.
package widgets

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
)

// A Loop is the goroutine that views run on, and its clock.
type Loop interface {
	Now() time.Time
	// Do runs f on the loop. Any goroutine may call it.
	Do(f func())
	// After runs f on the loop later, unless cancel is called, from the loop, before then.
	After(d time.Duration, f func()) (cancel func())
}

// FyneLoop is the [Loop] of a running app.
type FyneLoop struct {
	// Queue, if set, takes the place of [fyne.Do].
	Queue func(func())
}

// Now implements [Loop].
func (FyneLoop) Now() time.Time { return time.Now() }

// Do implements [Loop].
func (l FyneLoop) Do(f func()) {
	if l.Queue != nil {
		l.Queue(f)
		return
	}
	fyne.Do(f)
}

// After implements [Loop].
func (l FyneLoop) After(d time.Duration, f func()) func() {
	cancelled := false
	timer := time.AfterFunc(d, func() {
		l.Do(func() {
			if !cancelled {
				f()
			}
		})
	})
	return func() {
		cancelled = true
		timer.Stop()
	}
}

// An Alarm is a timer on the loop, with at most one call waiting. The zero Alarm has none.
type Alarm struct{ cancel func() }

// Set replaces the waiting call.
func (a *Alarm) Set(loop Loop, d time.Duration, f func()) {
	a.Stop()
	a.cancel = loop.After(d, func() {
		a.cancel = nil
		f()
	})
}

// Stop drops the waiting call.
func (a *Alarm) Stop() {
	if a.cancel != nil {
		a.cancel()
		a.cancel = nil
	}
}

// Pending reports whether a call is waiting.
func (a *Alarm) Pending() bool { return a.cancel != nil }

// Env is a view's way to the core. Nothing in it blocks the loop.
type Env struct {
	Loop
	Ctx    context.Context
	Client core.Client
	Via    core.Via
	// Jump brings up a session's terminal, and may then call done. It is nil where there are no terminals.
	Jump func(session string, done func(error))
	// Pick has the user choose a picture, on a device whose files have no paths.
	// Unless the user cancels, it then calls done, on the loop.
	Pick func(done func(name string, data []byte, err error))
}

// Send carries out an action, and then calls done, if there is one, on the loop.
func (e Env) Send(action core.Action, done func(error)) {
	go func() {
		err := e.Client.Send(e.Ctx, core.Command{ID: core.NewID(), Action: action, Via: e.Via})
		if done != nil {
			e.Do(func() { done(err) })
		}
	}()
}

// Ask sends a query, and calls done with the answer, on the loop.
func Ask[A any](e Env, query core.QueryFor[A], done func(A, error)) {
	go func() {
		answer, err := core.Ask(e.Ctx, e.Client, query)
		e.Do(func() { done(answer, err) })
	}()
}
