package agenttest

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zalando/go-keyring"

	"skerry/agents/hook"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/launch/terminal"
	"skerry/core/remote/socket"
	"skerry/core/service"
	"skerry/core/setup"
	"skerry/platform/paths"
	_ "skerry/platform/quiet" // as in the real program
	"skerry/ui/present"
)

// MainWithCore is TestMain for tests that call [StartCore]. Finding no hook
// beside it, the core installs the test binary, which then has to act as one.
func MainWithCore(m *testing.M) int {
	if filepath.Base(os.Args[0]) == paths.HookName {
		return hook.Run(os.Args)
	}
	if status, ran := terminal.Help(os.Args[1:]); ran {
		return status
	}
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// The developer's own bus and keyring are not the tests' to use.
	_ = os.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent")
	keyring.MockInitWithError(os.ErrNotExist)
	return m.Run()
}

// A Core is the real core, running inside the test on a box's home.
type Core struct {
	*Box
	*service.Service
	Quit func()
	home paths.Home
}

// StartCore runs a core for the length of the test.
func StartCore(t testing.TB, agents adapter.Agents) *Core {
	t.Helper()
	return NewBox(t).StartCore(agents)
}

// StartCore runs a core on the box's home, until [Core.Quit] or the end of the test.
func (b *Box) StartCore(agents adapter.Agents) *Core {
	t := b.T
	t.Helper()
	c := &Core{Box: b}
	c.Env = append(c.Env, "GORACE=atexit_sleep_ms=0")
	c.home = paths.Home(c.Path(".skerry"))
	host := adapter.Host{UserHome: c.Home, Getenv: func(string) string { return "" }, Environ: c.Env, Hook: c.home.Hook()}
	linkHook(c.home.Hook())
	var err error
	c.Service, err = service.Start(
		setup.Setup{Home: c.home, Host: host, Agents: agents},
		service.Parts{ChatAPIs: b.Wires, Page: http.NotFoundHandler(), DescribeAlert: present.Alert},
	)
	Must(t, err)
	c.Quit = sync.OnceFunc(func() { Must(t, c.Stop()) })
	t.Cleanup(c.Quit)
	return c
}

// linkHook saves the core from writing a copy of the test's own program, which is large, for each test.
// Where that fails, the core makes its copy.
func linkHook(hook string) {
	self, _ := os.Executable()
	_ = os.MkdirAll(filepath.Dir(hook), 0o700)
	_ = os.Link(self, hook)
}

// Dial gives a client of the Skerry that runs on the box's home.
func (b *Box) Dial() core.Client {
	b.T.Helper()
	client, err := socket.Dial(paths.Home(b.Path(".skerry")).Socket())
	Must(b.T, err)
	b.T.Cleanup(func() { _ = client.Close() })
	return client
}

func (c *Core) hook(agent, payload string) *Process {
	command := c.Command(c.home.Hook(), "--agent", agent)
	command.Stdin = strings.NewReader(payload)
	return c.Start(command)
}

// Tell sends an event that needs no answer.
func (c *Core) Tell(agent, session, event string, more ...Fields) {
	c.T.Helper()
	c.hook(agent, Event(session, event, more...)).WasNeutral()
}

// Query asks the core something that must succeed.
func Query[A any](c *Core, query core.QueryFor[A]) A {
	c.T.Helper()
	answer, err := core.Ask(c.T.Context(), c.Hub, query)
	Must(c.T, err)
	return answer
}

// Do sends the core an action.
func (c *Core) Do(action core.Action) error { return core.Do(c.T.Context(), c.Hub, action) }

// Session gives the session in the snapshot that its agent knows by this id.
func (c *Core) Session(native string) core.Session {
	c.T.Helper()
	for _, session := range c.Hub.Latest().Sessions {
		if session.Native == native {
			return session
		}
	}
	c.T.Fatalf("there is no session %s", native)
	return core.Session{}
}

// An Asking is a hook that waits on a request.
type Asking struct {
	*Process
	Request string
}

// Ask raises a request, and returns once it is open.
func (c *Core) Ask(agent, session string, call ...Fields) (asking Asking) {
	c.T.Helper()
	before := c.Hub.Latest()
	asking.Process = c.hook(agent, Event(session, "PermissionRequest", call...))
	Eventually(c.T, "the request is open", func() bool {
		requests := c.Hub.Latest().Requests
		at := slices.IndexFunc(requests, func(r core.Request) bool { return before.RequestIndex(r.ID) < 0 })
		if at >= 0 {
			asking.Request = requests[at].ID
		}
		return at >= 0
	})
	return asking
}
