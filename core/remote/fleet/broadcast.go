package fleet

import (
	"context"
	"errors"
	"slices"

	"skerry/core"
)

// broadcast sends a command to this machine and to each that is connected.
func (f *Fleet) broadcast(ctx context.Context, command core.Command) (err error) {
	if f.Local != nil {
		err = f.Local.Send(ctx, command)
	}
	machines := slices.DeleteFunc(f.all(), func(m *machine) bool { return !m.connected() })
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

// subscribe holds for machines that connect later too, once those that are connected have taken it.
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

// repeatLasting tells a new connection what still holds. It needs the lock.
func (m *machine) repeatLasting() {
	for _, action := range []core.Action{m.subscription, m.presence} {
		if action != nil {
			m.sendInBackground(action)
		}
	}
}

// sendInBackground sends what nobody waits for.
func (m *machine) sendInBackground(action core.Action) {
	m.working.Go(func() { _ = m.send(m.ctx, core.Command{ID: core.NewID(), Action: action}) })
}

// reportShown spares a phone that is in hand the alerts for what it shows. It needs the lock.
func (m *machine) reportShown() {
	var fresh []string
	shown := map[core.Item]bool{}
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
