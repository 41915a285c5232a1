package agenttest

import (
	"bufio"
	"time"

	"skerry/core/adapter/hookwire"
	"skerry/platform/ipc/listener"
	"skerry/platform/paths"
)

// CallDirectly makes a hook's call directly on Skerry's socket, without starting the hook.
// A nil error means that Skerry has acknowledged the call.
func (b *Box) CallDirectly(agent, payload string) (hookwire.Reply, error) {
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
