//go:build cgo

package desktop

import (
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/platform/idle"
)

const senseEvery = time.Second

// presence tells the machines whether the user is at this desk, for as long as any of them may alert a phone.
type presence struct {
	windows *windows
	latest  atomic.Pointer[core.Snapshot]
	running atomic.Bool
	desk    string
}

func wantsPresence(s *core.Snapshot) bool {
	return len(s.Machines) > 0 || slices.ContainsFunc(s.Devices, func(d core.Device) bool { return d.Alerts })
}

func (p *presence) follow(s *core.Snapshot) {
	p.latest.Store(s)
	if wantsPresence(s) && !p.running.Swap(true) {
		go p.report()
	}
}

func (p *presence) report() {
	defer p.running.Store(false)
	env := p.windows.env
	var told core.Presence
	var toldAt time.Time
	for s := p.latest.Load(); wantsPresence(s) && env.Ctx.Err() == nil; s = p.latest.Load() {
		now := p.sense(s)
		reminderDue := now.AtDesk && time.Since(toldAt) > core.PresenceEvery
		if reminderDue || !reflect.DeepEqual(now, told) {
			told = now
			toldAt = time.Now()
			env.Send(now, nil)
		}
		time.Sleep(senseEvery)
	}
}

func (p *presence) sense(s *core.Snapshot) core.Presence {
	idleFor, locked, err := idle.For()
	// Where the idle time is not known, the user may well be typing.
	active := err != nil || idleFor < time.Duration(s.Settings.AwayAfter)*time.Second
	now := core.Presence{Desk: p.desk, AtDesk: active && !locked}
	if !now.AtDesk {
		return now
	}
	for _, item := range s.Inbox() {
		if !item.Blocks() {
			continue
		}
		if _, looking := p.windows.inFront(s.Session(item.Session)); looking {
			now.Looking = append(now.Looking, item.Session)
		}
	}
	return now
}
