package fleet

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
)

// Send implements [core.Client].
func (f *Fleet) Send(ctx context.Context, command core.Command) error {
	if core.CallerOf(ctx).LocalOnly {
		return f.Local.Send(ctx, command)
	}
	switch a := command.Action.(type) {
	case core.Join, core.Leave, core.Reconnect, core.ForgetLost, core.Subscribe, core.TestAlert, core.Presence:
		if err := f.mayChange(ctx); err != nil {
			return err
		}
		return f.handle(ctx, command)
	case core.AskChat: // this machine's chat, of a session that may be another's
		if m, _ := f.owner(ctx, core.ChatContext{Topic: a.Topic}); m != nil && a.Context == "" {
			made, err := core.Ask(ctx, f, core.ChatContext{Topic: a.Topic})
			a.Context = made.Text
			if err != nil {
				return err
			}
			command.Action = a
		}
	}
	m, err := f.owner(ctx, command.Action)
	if err == nil && m == nil {
		return f.Local.Send(ctx, command)
	} else if err == nil {
		err = f.mayChange(ctx)
	}
	if err == nil {
		command.Action, err = m.prepare(ctx, command.Action)
	}
	if err != nil {
		return err
	}
	return m.send(ctx, command)
}

func (f *Fleet) handle(ctx context.Context, command core.Command) error {
	switch a := command.Action.(type) {
	case core.Join:
		return f.join(ctx, a)
	case core.Leave:
		return f.leaveNamed(a.Machine)
	case core.Subscribe:
		return f.subscribe(ctx, command)
	case core.Presence:
		f.mu.Lock()
		f.presence = a
		f.mu.Unlock()
	case core.Reconnect:
		for _, m := range f.all() {
			if conn, _ := m.state(); conn != nil {
				go conn.probe()
			} else {
				wake(m.retryNow)
			}
		}
		return nil
	}
	return f.broadcast(ctx, command)
}

// Ask implements [core.Client].
func (f *Fleet) Ask(ctx context.Context, query core.Query, answer any) (err error) {
	if core.CallerOf(ctx).LocalOnly {
		return f.Local.Ask(ctx, query, answer)
	}
	switch q := query.(type) {
	case core.Current:
		var local core.Snapshot
		if f.Local != nil {
			local, err = core.Ask(ctx, f.Local, q)
		}
		*answer.(*core.Snapshot) = f.merge(local)
		return err
	case core.History:
		if len(f.all()) > 0 || f.Local == nil {
			*answer.(*[]core.Session), err = f.history(ctx, q)
			return err
		}
	case core.Search:
		all, err := gather(ctx, f, listerOf(q), func(m *machine, hit *core.Hit) (string, time.Time) {
			if m != nil {
				hit.Project = m.name + ":" + hit.Project
			}
			return hit.Session, hit.At
		})
		*answer.(*[]core.Hit) = all[:min(max(q.Limit, 0), len(all))]
		return err
	case core.OutboxItems:
		all, err := gather(ctx, f, listerOf(q), func(_ *machine, p *core.OutboxItem) (string, time.Time) { return p.ID, p.At })
		slices.SortStableFunc(all, func(a, b core.OutboxItem) int { return a.At.Compare(b.At) })
		*answer.(*[]core.OutboxItem) = all
		return err
	}
	m, err := f.owner(ctx, query)
	if err == nil && m == nil {
		err = f.Local.Ask(ctx, query, answer)
	} else if err == nil {
		err = m.ask(ctx, query, answer)
	}
	if session, is := answer.(*core.Session); is && m != nil {
		*session = m.asRemote(*session)
		f.rememberID(m, session.ID)
	} else if menu, is := answer.(*core.LaunchMenu); is {
		f.addMachines(menu, m)
	}
	return err
}

func (f *Fleet) addMachines(menu *core.LaunchMenu, of *machine) {
	menu.Machine = ""
	menu.Machines = nil
	if of != nil {
		menu.Machine = of.name
	}
	if f.Local != nil {
		menu.Machines = []string{""}
	}
	for _, m := range f.all() {
		if m == of || m.connected() {
			menu.Machines = append(menu.Machines, m.name)
		}
	}
}

func (f *Fleet) rememberID(m *machine, id string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	m.remember(id)
}

// owner gives the machine that a call is for, or nil for this one.
func (f *Fleet) owner(ctx context.Context, call any) (*machine, error) {
	switch c := call.(type) {
	case core.Launch:
		return f.named(c.Machine)
	case core.Launchable:
		return f.named(c.Machine)
	}
	id, some := targetOf(call)
	machines := f.all()
	switch {
	case f.Local != nil && (!some || id == "" || len(machines) == 0):
		return nil, nil
	case !some:
		return nil, core.NewMessage("link.notAllowed")
	}
	here, whole := f.hasLocally(ctx, id)
	if whole {
		return nil, nil
	}
	seeing := func() []*machine {
		return slices.DeleteFunc(slices.Clone(machines), func(m *machine) bool { return !m.knowsID(id) })
	}
	owners := seeing()
	if len(owners) == 0 && !here {
		f.lookFor(ctx, call, id)
		owners = seeing()
	}
	switch {
	case len(owners) == 1 && here || len(owners) > 1 && len(id) < len(core.NewID()): // a whole id is the first one's, as in a snapshot
		return nil, core.AmbiguousID(id)
	case len(owners) > 0:
		return owners[0], nil
	}
	return f.named("") // which says that there is none
}

// lookFor has the machines tell of an id that is in no snapshot.
func (f *Fleet) lookFor(ctx context.Context, call any, id string) {
	switch call.(type) {
	case core.Launched: // a ticket that went to one has been noted
	case core.EditMessage, core.Withdraw:
		_, _ = core.Ask(ctx, f, core.OutboxItems{})
	default:
		ctx, cancel := context.WithTimeout(ctx, gatherTime)
		defer cancel()
		var asking sync.WaitGroup
		defer asking.Wait()
		for _, m := range slices.DeleteFunc(f.all(), func(m *machine) bool { return !m.connected() }) {
			asking.Go(func() {
				if found := (core.Session{}); m.ask(ctx, core.FindSession{Session: id}, &found) == nil {
					f.rememberID(m, found.ID)
				}
			})
		}
	}
}

// hasLocally reports whether this machine has an id that starts so, and whether that is all of it.
func (f *Fleet) hasLocally(ctx context.Context, id string) (some, whole bool) {
	if f.Local == nil {
		return false, false
	}
	snapshot, _ := core.Ask(ctx, f.Local, core.Current{})
	if snapshot.Session(id) != nil {
		return true, true
	}
	session, _ := core.Ask(ctx, f.Local, core.FindSession{Session: id})
	for _, item := range append(snapshot.Inbox(), core.Item{ID: session.ID}) {
		some = some || strings.HasPrefix(item.ID, id)
		whole = whole || item.ID == id
	}
	return some, whole
}

func (m *machine) knowsID(start string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.knownIDs[start] {
		return true
	}
	for id := range m.knownIDs {
		if strings.HasPrefix(id, start) {
			return true
		}
	}
	return false
}

// targetOf returns the id that a call is about, and whether it is about one.
func targetOf(call any) (id string, targeted bool) {
	target, targeted := call.(core.Targeted)
	if !targeted || core.DeviceAccessOf(call) == core.NoDevice { // another machine would refuse it
		return "", false
	}
	return target.TargetID(), true
}
