package socket

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"time"

	"skerry/core"
)

// An update is a snapshot that holds only the sessions that differ from the previous snapshot's.
type update struct {
	core.Snapshot
	Order []string  `json:"order"` // the ids of all sessions, changed or not
	Now   time.Time `json:"now"`
}

func updateOf(before, now *core.Snapshot) update {
	u := update{Snapshot: *now, Now: time.Now()}
	u.Sessions = nil
	earlier := make(map[string]*core.Session, len(before.Sessions))
	for i := range before.Sessions {
		earlier[before.Sessions[i].ID] = &before.Sessions[i]
	}
	for i := range now.Sessions {
		session := &now.Sessions[i]
		u.Order = append(u.Order, session.ID)
		if !reflect.DeepEqual(earlier[session.ID], session) {
			u.Sessions = append(u.Sessions, *session)
		}
	}
	return u
}

// applyTo returns the whole snapshot that u makes of the previous snapshot.
func (u update) applyTo(before *core.Snapshot) *core.Snapshot {
	known := make(map[string]core.Session, len(u.Order))
	for _, session := range slices.Concat(before.Sessions, u.Sessions) {
		known[session.ID] = session
	}
	u.Sessions = make([]core.Session, 0, len(u.Order))
	for _, id := range u.Order {
		if session, ok := known[id]; ok {
			u.Sessions = append(u.Sessions, session)
			delete(known, id)
		}
	}
	u.ClockLag = time.Since(u.Now)
	return &u.Snapshot
}

// serveWatch sends a change of the requests at once, and other changes no sooner than pace after the last update.
func serveWatch(snapshots <-chan core.Snapshot, pace time.Duration, answer func(body any) error) error {
	var sent, newest *core.Snapshot
	var resting <-chan time.Time
	for {
		select {
		case <-resting:
			resting = nil
		case snapshot, open := <-snapshots:
			newest = &snapshot
			if !open {
				return core.ErrNotRunning
			}
		}
		before := &core.Snapshot{}
		if sent != nil {
			canWait := resting != nil && reflect.DeepEqual(sent.Requests, newest.Requests)
			if canWait || reflect.DeepEqual(sent, newest) {
				continue
			}
			before = sent
		}
		if err := answer(updateOf(before, newest)); err != nil {
			return err
		}
		sent = newest
		if pace > 0 {
			resting = time.After(pace)
		}
	}
}

// Watch implements [core.Client].
func (c *Client) Watch(ctx context.Context, as core.Audience) (<-chan core.Snapshot, error) {
	snapshots := make(chan core.Snapshot, 1)
	started := make(chan struct{})
	start := sync.OnceFunc(func() { close(started) })
	ctx, fail := context.WithCancelCause(ctx)
	latest := &core.Snapshot{}
	finish := c.begin(call{Verb: verbWatch, Name: string(as)}, func(r reply) {
		if r.Error != nil {
			fail(r.Error)
			return
		}
		var u update
		if err := json.Unmarshal(r.Body, &u); err != nil {
			fail(err)
			return
		}
		latest = u.applyTo(latest)
		core.SendLatest(snapshots, *latest)
		start()
	})
	go func() {
		select {
		case <-ctx.Done():
		case <-c.closed:
			fail(core.ErrNotRunning)
		}
		finish(true)
		close(snapshots)
	}()
	select {
	case <-started:
		return snapshots, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
