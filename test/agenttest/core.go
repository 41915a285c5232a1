package agenttest

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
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

// MainWithCore is the TestMain of tests that call [StartCore]. The core finds no hook beside the test binary,
// so it installs the test binary itself, which then has to act as the hook and as the terminals' helper.
func MainWithCore(m *testing.M) int {
	if filepath.Base(os.Args[0]) == paths.HookName {
		return hook.Run(os.Args)
	}
	if status, ran := terminal.RunHiddenCommand(os.Args[1:]); ran {
		return status
	}
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// Tests must not use the developer's own session bus or keyring.
	_ = os.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent")
	keyring.MockInitWithError(os.ErrNotExist)
	return m.Run()
}

// A Core is the real core, running inside the test on a box's home.
type Core struct {
	*Box
	*service.Service
	// Quit stops the core. It may be called more than once.
	Quit func()
	home paths.Home
}

// StartCore runs a core in a new box, until the end of the test.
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
	host := adapter.Host{
		UserHome: c.Home,
		Getenv:   func(string) string { return "" },
		Environ:  c.Env,
		Hook:     c.home.Hook(),
	}
	linkHook(c.home.Hook())
	parts := service.Parts{ChatAPIs: b.ChatAPIs, Page: http.NotFoundHandler(), DescribeAlert: present.Alert}
	var err error
	c.Service, err = service.Start(setup.Setup{Home: c.home, Host: host, Agents: agents}, parts)
	Must(t, err)
	c.Quit = sync.OnceFunc(func() { Must(t, c.Stop()) })
	t.Cleanup(c.Quit)
	return c
}

// linkHook installs the test binary as the hook with a hard link. That saves the core from copying
// this large file in every test. If the link fails, the core makes its copy as usual.
func linkHook(path string) {
	self, _ := os.Executable()
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.Link(self, path)
}

// Dial connects to the socket of the Skerry that runs on the box's home.
func (b *Box) Dial() core.Client {
	b.T.Helper()
	client, err := socket.Dial(paths.Home(b.Path(".skerry")).Socket())
	Must(b.T, err)
	b.T.Cleanup(func() { _ = client.Close() })
	return client
}

func (c *Core) startHook(agent, payload string) *Process {
	command := c.Command(c.home.Hook(), "--agent", agent)
	command.Stdin = strings.NewReader(payload)
	return c.Start(command)
}

// Tell sends an event through the hook, and fails the test unless the hook's answer is neutral.
func (c *Core) Tell(agent, session, event string, more ...Fields) {
	c.T.Helper()
	c.startHook(agent, Event(session, event, more...)).WasNeutral()
}

// Query returns the core's answer to a query, and fails the test on an error.
func Query[A any](c *Core, query core.QueryFor[A]) A {
	c.T.Helper()
	answer, err := core.Ask(c.T.Context(), c.Hub, query)
	Must(c.T, err)
	return answer
}

// Do sends the core an action.
func (c *Core) Do(action core.Action) error { return core.Do(c.T.Context(), c.Hub, action) }

// Session returns the session of the latest snapshot that its agent knows by this id.
func (c *Core) Session(native string) core.Session {
	c.T.Helper()
	for _, session := range c.Hub.Latest().Sessions {
		if session.NativeID == native {
			return session
		}
	}
	c.T.Fatalf("there is no session %s", native)
	return core.Session{}
}

// An PendingRequest is a hook that waits for the decision on a request.
type PendingRequest struct {
	*Process
	// Request is the request's id.
	Request string
}

// Ask sends a permission request through the hook, and returns once the request is open.
func (c *Core) Ask(agent, session string, call ...Fields) (asking PendingRequest) {
	c.T.Helper()
	before := c.Hub.Latest()
	asking.Process = c.startHook(agent, Event(session, "PermissionRequest", call...))
	Eventually(c.T, "the request is open", func() bool {
		for _, request := range c.Hub.Latest().Requests {
			if before.RequestIndex(request.ID) < 0 {
				asking.Request = request.ID
				return true
			}
		}
		return false
	})
	return asking
}
