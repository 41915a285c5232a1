package mcp

import (
	"context"
	"encoding/json"
	"time"

	"skerry/agents/hook"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/ipc/listener"
)

const (
	answerTimeout    = 2 * time.Second // for Skerry to take a call
	heartbeatTimeout = 10 * time.Second
	// restartTimeout is how long a question waits for Skerry to come back after it has stopped.
	restartTimeout = 30 * time.Second
	retryEvery     = 250 * time.Millisecond
)

// A client sends the tools' calls to Skerry, over the same protocol as the hook.
type client struct{ socket, agent string }

// send returns the decision on a call, and false if Skerry cannot be reached. It tries again only if Skerry has sent a
// heartbeat for the call within restartTimeout.
func (c client) send(ctx context.Context, tool core.ToolCall) (decision core.Decision, reached bool) {
	payload, _ := json.Marshal(tool)
	call := hookwire.Call{Agent: c.agent, Event: core.ToolEvent, Env: hook.Environment(), Payload: payload}
	var lastHeard time.Time
	for {
		reply, err := c.exchange(ctx, call, func() { lastHeard = time.Now() })
		if err == nil {
			_ = json.Unmarshal(reply.Output, &decision) // an empty reply leaves the decision neutral
			return decision, true
		}
		if time.Since(lastHeard) > restartTimeout {
			return decision, false
		}
		select {
		case <-ctx.Done():
			return decision, false
		case <-time.After(retryEvery):
		}
	}
}

func (c client) exchange(ctx context.Context, call hookwire.Call, heard func()) (hookwire.Reply, error) {
	conn, err := listener.Dial(c.socket)
	if err != nil {
		return hookwire.Reply{}, err
	}
	defer conn.Close()
	// Closing the connection makes Skerry take the question's card away.
	stopWatching := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stopWatching()
	_ = conn.SetDeadline(time.Now().Add(answerTimeout))
	if err := hookwire.WriteCall(conn, call); err != nil {
		return hookwire.Reply{}, err
	}
	return hookwire.ReadReply(conn, func() {
		heard()
		_ = conn.SetDeadline(time.Now().Add(heartbeatTimeout))
	})
}
