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

// retries are the waits after which an alert that failed is tried again.
var retries = []time.Duration{2 * time.Second, 15 * time.Second}

const maxUnsent = 32

func subscribed(p pairings.Device) bool { return p.Alerts != nil }

// subscribe stores a device's subscription. An empty subscription turns the device's alerts off.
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

// deliver sends an alert to one device. It drops a push subscription that has expired, and shows any
// failure in the list of devices.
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
		_ = d.subscribe(id, s) // if this fails, the next alert finds the subscription expired again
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
	alert := core.Alert{Item: core.NewID(), Title: d.Name(), Body: translations.T("alert.test"), Blocks: true}
	return d.deliver(ctx, id, alert)
}

// Alert queues an alert for each device that has subscribed. Each device gets its alerts in order, and
// holds up no other device.
func (d *Devices) Alert(alert core.Alert) {
	d.mu.Lock()
	defer d.mu.Unlock()
	alert.From = d.Name()
	for _, device := range d.paired {
		id := device.ID()
		a := d.activityOf(id)
		if !subscribed(device) || len(a.unsent) >= maxUnsent {
			continue
		}
		a.unsent = append(a.unsent, alert)
		if len(a.unsent) == 1 {
			d.working.Go(func() { d.sendUnsent(id, a) })
		}
	}
}

// sendUnsent delivers a device's queued alerts until none is left. An alert stays in the queue while
// it is being sent, so that [Devices.Alert] starts no second sender.
func (d *Devices) sendUnsent(id string, a *activity) {
	for more := true; more; {
		d.mu.Lock()
		alert := a.unsent[0]
		d.mu.Unlock()
		d.deliverWithRetries(id, alert)
		d.mu.Lock()
		a.unsent = a.unsent[1:]
		more = len(a.unsent) > 0
		d.mu.Unlock()
	}
}

func (d *Devices) deliverWithRetries(id string, alert core.Alert) {
	for try := 0; ; try++ {
		err := d.deliver(d.Lifetime, id, alert)
		if !errors.Is(err, alerts.ErrNotSent) || try == len(retries) {
			return
		}
		select {
		case <-d.Lifetime.Done():
		case <-time.After(retries[try]):
		}
	}
}
