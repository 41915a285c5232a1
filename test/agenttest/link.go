package agenttest

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/remote/fleet"
	"skerry/core/remote/pairings"
	"skerry/core/remote/relay"
)

// RelayToken is the token of every relay that the tests start.
const RelayToken = "made-up-relay-token"

// RelayVariable is the environment variable that can hold the URL of another kind of relay.
// If it is set, tests use that relay instead of starting their own.
const RelayVariable = "SKERRY_TEST_RELAY"

// StartRelay runs a relay inside the test, with this limit on connections, and returns its URL.
func StartRelay(t testing.TB, connections int) string {
	if other := os.Getenv(RelayVariable); other != "" {
		return other
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	go func() { _ = relay.New(RelayToken, connections).Serve(t.Context(), listener, http.NotFoundHandler()) }()
	return "http://" + listener.Addr().String()
}

// RunRelay runs "skerry relay" on an address such as 127.0.0.1:0, and returns the address on which it listens.
func (b *Box) RunRelay(address string) (*Process, string) {
	b.T.Helper()
	command := b.Command("skerry", "relay", "--listen", address)
	command.Env = []string{"SKERRY_RELAY_TOKEN=" + RelayToken}
	p := b.Start(command)
	words := strings.Fields(p.awaitLine("the relay listens"))
	return p, words[len(words)-1]
}

// Pair runs "skerry pair" with these flags against the box's running Skerry, and returns the invitation.
func (b *Box) Pair(flags ...string) (invitation core.Invitation) {
	b.T.Helper()
	command := b.Command("skerry", append([]string{"pair", "--json"}, flags...)...)
	command.Env = append(command.Env, "SKERRY_RELAY_TOKEN="+RelayToken)
	result := b.Start(command).Wait()
	if err := json.Unmarshal([]byte(result.Out), &invitation); err != nil {
		b.T.Fatalf("pair: %+v", result)
	}
	return invitation
}

// NewPhone starts the mobile app's client, with its files in folder. It runs until stop is called or the test ends.
func NewPhone(t testing.TB, folder string) (phone *fleet.Fleet, stop func()) {
	phone = fleet.New(fleet.Deps{Pairings: &pairings.Store{Folder: folder}, Name: func() string { return "Phone" }})
	ctx, cancel := context.WithCancel(context.Background())
	Must(t, phone.Start(ctx))
	stop = func() {
		cancel()
		phone.Wait()
	}
	t.Cleanup(stop)
	return phone, stop
}

// Sees waits until holds is true of the client's snapshot, and returns that snapshot.
func Sees(t testing.TB, client core.Client, what string, holds func(*core.Snapshot) bool) (s core.Snapshot) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("the last snapshot was %s", asJSON(s))
		}
	}()
	Eventually(t, what, func() bool {
		s, _ = core.Ask(t.Context(), client, core.CurrentSnapshot{})
		return holds(&s)
	})
	return s
}
