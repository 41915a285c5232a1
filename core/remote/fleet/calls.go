package fleet

import (
	"context"
	"errors"
	"time"

	"skerry/core"
)

// await gives the connection. While it is patient it also waits for a machine that shows as offline.
func (m *machine) await(ctx context.Context, patient bool) (*connection, error) {
	stirred := make(chan struct{}, 1)
	m.setWatcher(stirred, true, false)
	defer m.setWatcher(stirred, false, false)
	for patience := time.After(retryTime); ; {
		conn, state := m.state()
		switch {
		case conn != nil:
			return conn, nil
		case state.State == core.LinkRefused:
			return nil, state.Error
		case state.State == core.LinkDown && !patient:
			wake(m.retryNow)
			return nil, core.NewMessage("fleet.offline", "Name", m.name)
		}
		select {
		case <-stirred:
		case <-patience:
			return nil, core.NewMessage("fleet.offline", "Name", m.name)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-m.left:
			return nil, core.NewMessage("fleet.unknown", "Name", m.name)
		}
	}
}

// call tries again over each new connection. A command is sent again only to the run that would recognise it.
func (m *machine) call(ctx context.Context, isCommand bool, do func(*connection) error) error {
	unsure := core.NewMessage("fleet.unsure", "Name", m.name)
	sentTo := ""
	for try := range maxTries {
		conn, err := m.await(ctx, isCommand && try > 0)
		if isCommand && try > 0 && (err != nil || conn.run != sentTo) {
			return unsure
		} else if err != nil {
			return err
		}
		doubt := time.AfterFunc(probeAfter, conn.probe)
		err = do(conn)
		sentTo = conn.run
		doubt.Stop()
		if !errors.Is(err, core.ErrNotRunning) {
			return err
		}
		_ = conn.end()
		<-conn.gone
	}
	return map[bool]error{true: unsure, false: core.NewMessage("fleet.offline", "Name", m.name)}[isCommand]
}

// probe ends a connection that has died without a word, as when a phone changes its network.
func (c *connection) probe() {
	if c.probing.Swap(true) {
		return
	}
	defer c.probing.Store(false)
	defer time.AfterFunc(probeTime, func() { _ = c.end() }).Stop()
	if client, err := c.client(); err == nil {
		defer client.Close()
		_, _ = core.Ask(context.Background(), client, core.MayChange{})
	}
}

func (m *machine) send(ctx context.Context, command core.Command) error {
	return m.call(ctx, true, func(c *connection) error { return c.Send(ctx, command) })
}

func (m *machine) ask(ctx context.Context, query core.Query, answer any) error {
	return m.call(ctx, false, func(c *connection) error { return c.Ask(ctx, query, answer) })
}
