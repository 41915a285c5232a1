package codex

import (
	"context"
	"path/filepath"
	"time"

	"skerry/agents/codex/appserver"
	"skerry/agents/internal/payload"
	"skerry/core"
)

const daemonTimeout = 5 * time.Second

func daemonSocket(session core.Session) string {
	return filepath.Join(homeOf(session), "app-server-control", "app-server-control.sock")
}

// callDaemon makes one call to the shared server that a session runs under.
func callDaemon(
	ctx context.Context,
	session core.Session,
	method string,
	params payload.Fields,
) (payload.Fields, error) {
	ctx, cancel := context.WithTimeout(ctx, daemonTimeout)
	defer cancel()
	if homeOf(session) == "" {
		return nil, core.NewMessage("talk.cannotReach")
	}
	conn, err := appserver.Dial(ctx, daemonSocket(session))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.Call(ctx, method, params)
}
