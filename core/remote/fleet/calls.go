package fleet

import (
	"context"
	"errors"
	"time"

	"skerry/core"
)

var errOffline = &core.Message{Key: "fleet.offline"}

func (m *machine) offline() error { return core.NewMessage("fleet.offline", "Name", m.name) }

// await waits for the machine's connection. It fails at once for a machine that shows as offline,
// unless patient is set.
func (m *machine) await(ctx context.Context, patient bool) (*connection, error) {
	changed := make(chan struct{}, 1)
	m.addWatcher(changed, false)
	defer m.removeWatcher(changed)
	timeout := time.After(retryTime)
	for {
		conn, state := m.state()
		switch {
		case conn != nil:
			return conn, nil
		case state.State == core.LinkRefused:
			return nil, state.Error
		case state.State == core.LinkDown && !patient:
			wake(m.retryNow)
			return nil, m.offline()
		}
		select {
		case <-changed:
		case <-timeout:
			return nil, m.offline()
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-m.left:
			return nil, core.NewMessage("fleet.unknown", "Name", m.name)
		}
	}
}

// call runs do on the machine's connection, and again on a new connection whenever the link is lost. A
// command is sent again only to the same run of Skerry, which recognises a retry.
func (m *machine) call(ctx context.Context, isCommand bool, do func(*connection) error) error {
	unsure := core.NewMessage("fleet.unsure", "Name", m.name)
	sentTo := ""
	for try := range maxTries {
		resending := isCommand && try > 0
		conn, err := m.await(ctx, resending)
		if resending && (err != nil || conn.run != sentTo) {
			return unsure
		}
		if err != nil {
			return err
		}
		probing := time.AfterFunc(probeAfter, conn.probe)
		err = do(conn)
		sentTo = conn.run
		probing.Stop()
		if !errors.Is(err, core.ErrNotRunning) {
			return err
		}
		_ = conn.end()
		<-conn.gone
	}
	if isCommand {
		return unsure
	}
	return m.offline()
}

// probe tests a connection, and ends it if it has died silently, as when a phone changes its network.
func (c *connection) probe() {
	if !c.probing.Swap(true) {
		defer c.probing.Store(false)
		c.answersWithin(probeTime)
	}
}

// answersWithin ends the connection unless the machine answers in time.
func (c *connection) answersWithin(limit time.Duration) bool {
	timeout := time.AfterFunc(limit, func() { _ = c.end() })
	if client, err := c.client(); err == nil {
		defer client.Close()
		_, _ = core.Ask(context.Background(), client, core.MayChange{})
	}
	return timeout.Stop()
}

// reconnect carries out [core.Reconnect].
func (m *machine) reconnect(woken bool) {
	m.mu.Lock()
	conn := m.conn
	giveUp := m.giveUp
	m.mu.Unlock()
	switch {
	case conn == nil:
		wake(m.retryNow)
		if woken {
			giveUp() // a try that began before the sleep may hang until its time is up
		}
	case woken:
		go func() {
			if !conn.answersWithin(wokenProbeTime) {
				wake(m.retryNow)
			}
		}()
	default:
		go conn.probe()
	}
}

func (m *machine) send(ctx context.Context, command core.Command) error {
	return m.call(ctx, true, func(c *connection) error { return c.Send(ctx, command) })
}

func (m *machine) ask(ctx context.Context, query core.Query, answer any) error {
	return m.call(ctx, false, func(c *connection) error { return c.Ask(ctx, query, answer) })
}
