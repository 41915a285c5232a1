package devices

import (
	"context"
	"errors"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/remote/alerts"
	"skerry/core/remote/pairings"
	"skerry/translations"
)

// An alert that fails is tried again after each of these.
var retries = []time.Duration{2 * time.Second, 15 * time.Second}

const maxUnsent = 32

func subscribed(p pairings.Device) bool { return p.Alerts != nil }

func (d *Devices) subscribe(id string, s core.Subscribe) (err error) {
	if err := alerts.Check(s); err != nil {
		return err
	}
	var sealed []byte
	if s.Push != (core.WebPush{}) || s.Ntfy != "" {
		sealed, err = d.Pairings.Seal(s)
		if err != nil {
			return err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	at, err := d.find(id)
	if err != nil {
		return err
	}
	paired := slices.Clone(d.paired)
	paired[at].Alerts = sealed
	defer d.publish()
	return d.store(paired)
}

// deliver drops a subscription that has expired, and notes any failure with its device.
func (d *Devices) deliver(ctx context.Context, id string, alert core.Alert) error {
	var s core.Subscribe
	device, _ := d.device(id)
	if !subscribed(device) {
		return core.NewMessage("alert.notSubscribed")
	}
	err := d.Pairings.Unseal(device.Alerts, &s)
	if err == nil {
		err = alerts.Deliver(ctx, s, alert)
	}
	if errors.Is(err, alerts.ErrExpired) {
		s.Push = core.WebPush{}
		_ = d.subscribe(id, s) // or it expires again
	}
	if err != nil && ctx.Err() == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.activityOf(id).failure = core.MessageOf(err)
		d.publish()
	}
	return err
}

func (d *Devices) testAlert(ctx context.Context, id string) error {
	return d.deliver(
		ctx,
		id,
		core.Alert{Item: core.NewID(), Title: d.Name(), Body: translations.T("alert.test"), Blocks: true},
	)
}

// Alert sends one to each device that has subscribed. Each gets its alerts in order, and holds up no other.
func (d *Devices) Alert(alert core.Alert) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, device := range d.paired {
		id := device.ID()
		if v := d.activityOf(id); subscribed(device) && len(v.unsent) < maxUnsent {
			v.unsent = append(v.unsent, alert)
			if len(v.unsent) == 1 {
				d.working.Go(func() { d.sendUnsent(id, v) })
			}
		}
	}
}

func (d *Devices) sendUnsent(id string, v *activity) {
	for more := true; more; {
		d.mu.Lock()
		alert := v.unsent[0]
		d.mu.Unlock()
		for try := 0; errors.Is(d.deliver(d.Lifetime, id, alert), alerts.ErrNotSent) && try < len(retries); try++ {
			select {
			case <-d.Lifetime.Done():
			case <-time.After(retries[try]):
			}
		}
		d.mu.Lock()
		v.unsent = v.unsent[1:]
		more = len(v.unsent) > 0
		d.mu.Unlock()
	}
}
