package agenttest

import (
	"bufio"
	"time"

	"skerry/core/adapter/hookwire"
	"skerry/platform/ipc/listener"
	"skerry/platform/paths"
)

// Straight makes a hook's call with no program to start. Without an error, Skerry has acknowledged it.
func (b *Box) Straight(agent, payload string) (hookwire.Reply, error) {
	conn, err := listener.Dial(paths.Home(b.Path(".skerry")).Socket())
	if err != nil {
		return hookwire.Reply{}, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(Patience))
	if err := hookwire.WriteCall(conn, hookwire.Call{Agent: agent, Payload: []byte(payload)}); err != nil {
		return hookwire.Reply{}, err
	}
	return hookwire.ReadReply(bufio.NewReader(conn), func() {})
}
