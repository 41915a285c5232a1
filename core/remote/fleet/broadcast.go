package fleet

import (
	"context"
	"errors"

	"skerry/core"
)

// broadcast sends a command to this machine and to each machine that is connected.
func (f *Fleet) broadcast(ctx context.Context, command core.Command) (err error) {
	if f.Local != nil {
		err = f.Local.Send(ctx, command)
	}
	machines := f.connectedMachines()
	if f.Local == nil && len(machines) == 0 {
		return core.NewMessage("fleet.noneConnected")
	}
	results := make(chan error)
	for _, m := range machines {
		go func() { results <- m.send(ctx, command) }()
	}
	for range machines {
		err = errors.Join(err, <-results)
	}
	return err
}

// subscribe sends a subscription to the connected machines. If they accept it, machines that connect later get it too.
func (f *Fleet) subscribe(ctx context.Context, command core.Command) error {
	err := f.broadcast(ctx, command)
	if err == nil || errors.Is(err, core.NewMessage("fleet.noneConnected")) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.subscription = command.Action
		return nil
	}
	return err
}

// repeatLasting sends a new connection the subscription and the presence, which still hold. The caller holds the lock.
func (m *machine) repeatLasting() {
	for _, action := range []core.Action{m.subscription, m.presence} {
		if action != nil {
			m.sendInBackground(action)
		}
	}
}

// sendInBackground sends an action whose result nobody waits for.
func (m *machine) sendInBackground(action core.Action) {
	m.working.Go(func() { _ = m.send(m.ctx, core.Command{ID: core.NewID(), Action: action}) })
}

// reportShown tells the machine which new items a phone in hand shows, to spare the phone their
// alerts. The caller holds the lock.
func (m *machine) reportShown() {
	var fresh []string
	shown := map[core.InboxItem]bool{}
	for _, item := range m.latest.Inbox() {
		item.Since = item.Since.UTC()
		if !m.shown[item] {
			fresh = append(fresh, item.ID)
		}
		shown[item] = true
	}
	m.shown = shown
	if len(fresh) > 0 {
		m.sendInBackground(core.Seen{Items: fresh})
	}
}
