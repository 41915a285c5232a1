// Package launch starts agents, looks after the terminals that they run in, and ends them.
package launch

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/hub"
	"skerry/core/launch/recording"
	"skerry/core/launch/terminal"
	"skerry/core/outbox"
	"skerry/core/store"
	"skerry/platform/paths"
	"skerry/platform/process"
	"skerry/platform/shell"
)

// loginAge is how old the login shell's environment may be when the launcher opens.
const loginAge = time.Minute

// Parts is what a launcher works with.
type Parts struct {
	Hub    *hub.Hub
	Store  *store.Store
	Outbox *outbox.Outbox
	Agents adapter.Agents
	Host   adapter.Host
	Home   paths.Home
	// Sink gives the way into the hub for a conversation that no hook tells of.
	Sink func(agent adapter.Agent, facts core.Facts) adapter.Sink
}

// A Launcher owns the sessions that Skerry starts on one host.
type Launcher struct {
	Parts
	ctx     context.Context
	plain   *terminal.Plain
	stirred chan struct{}
	working sync.WaitGroup

	loggingIn  sync.Mutex
	login      []string
	loggedInAt time.Time
	known      atomic.Pointer[[]string]

	arrivals arrivals

	mu       sync.Mutex
	hosted   map[string]*hosted // by terminal
	resuming map[string]bool
	tickets  [][2]string // each with its session, the latest last
	task     string
}

// hosted is a terminal, with what this run of Skerry knows of it. The launcher's lock guards it.
type hosted struct {
	store.Terminal
	conversation adapter.Conversation
	hangUp       context.CancelFunc
	// busy says that whoever is starting or ending it will see to its exit.
	busy    bool
	seen    bool // alive, by this run
	sensing sense
	joining bool
	// family is what it had started when it last ran a command. Once it has died, nothing else leads to those.
	family   []process.ID
	familyAt time.Time
}

// New registers the commands and queries for launching. Conversations last until ctx ends.
func New(ctx context.Context, parts Parts) *Launcher {
	l := &Launcher{
		Parts: parts, ctx: ctx, plain: &terminal.Plain{Recordings: parts.Home.Recordings()}, stirred: make(chan struct{}, 1),
		hosted: map[string]*hosted{}, resuming: map[string]bool{},
	}
	stored, _ := l.Store.Terminals(ctx) // trouble with the store is reported where it is opened
	for _, t := range stored {
		l.hosted[t.Terminal] = &hosted{Terminal: t}
	}
	h := l.Hub
	hub.Handle(h, l.launch)
	hub.Handle(h, l.resume)
	hub.Handle(h, l.end)
	hub.Handle(h, l.forgetLost)
	hub.Answer(h, l.menu)
	hub.Answer(h, l.launched)
	hub.Answer(h, l.recordings)
	hub.Answer(h, func(_ context.Context, q core.RecordingPart) ([]byte, error) {
		return recording.Read(l.Home.Recordings(), q)
	})
	hub.Answer(h, func(context.Context, core.TaskToCopy) (string, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.task, nil
	})
	h.ServeTerminals(func(ctx context.Context, session string, size core.Size) (core.Stream, error) {
		stream, err := l.open(ctx, session, size)
		if err == nil && size.Drawn {
			stream = terminal.Drawn(stream, size)
		}
		return stream, err
	})
	return l
}

// LoginHost gives the host as the user's own terminal would see it.
func (l *Launcher) LoginHost() adapter.Host { return l.loginHost(0) }

// KnownEnviron gives the login shell's variables if they have been read, and never waits for them.
func (l *Launcher) KnownEnviron() []string {
	if known := l.known.Load(); known != nil {
		return *known
	}
	return l.Host.Environ
}

// loginHost asks the shell again if what is known is older than maxAge, where one is given.
func (l *Launcher) loginHost(maxAge time.Duration) adapter.Host {
	l.loggingIn.Lock()
	defer l.loggingIn.Unlock()
	if l.loggedInAt.IsZero() || maxAge > 0 && time.Since(l.loggedInAt) > maxAge {
		env, err := shell.LoginEnvironment(l.ctx, l.Host.Environ)
		if err != nil && l.login != nil {
			env = l.login
		}
		// These describe the terminal that Skerry was started in.
		l.login, l.loggedInAt = shell.Without(env, "TMUX", "TMUX_PANE", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "WINDOWID", "KITTY_WINDOW_ID", "KITTY_LISTEN_ON", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "COLUMNS", "LINES"), time.Now()
		l.known.Store(&env)
		problem := core.Problem{Topic: "login", Past: true}
		if err != nil && l.ctx.Err() == nil {
			problem.Message = core.NewMessage("problem.login", "Cause", err)
		}
		l.Hub.SetProblem(problem)
	}
	host, env := l.Host, l.login
	host.Environ, host.Getenv, host.Programs = env, func(name string) string { return shell.Value(env, name) }, l.Hub.Settings().Programs
	return host
}

// tmux does not wait for the login shell where Skerry's own PATH has the program.
func (l *Launcher) tmux() terminal.Tmux {
	env := l.Host.Environ
	if terminal.FindTmux(env) == "" {
		env = l.LoginHost().Environ
	}
	return terminal.Tmux{Program: terminal.FindTmux(env), Home: l.Home, Env: env}
}

func (l *Launcher) hostOf(hosting core.Hosting) terminal.Host {
	if hosting.Fragile {
		return l.plain
	}
	return l.tmux()
}

// of gives the terminal that a session runs in, or nil. It needs the lock.
func (l *Launcher) of(session string) *hosted {
	for _, h := range l.hosted {
		if h.Session == session && !h.Lost {
			return h
		}
	}
	return nil
}

// save needs the lock.
func (l *Launcher) save(h *hosted) {
	if err := l.Store.SaveTerminal(h.Terminal); err != nil {
		slog.Warn("cannot store a terminal", "error", err)
	}
}

// Conversation gives a session's, if Skerry drives it.
func (l *Launcher) Conversation(session string) adapter.Conversation {
	l.mu.Lock()
	defer l.mu.Unlock()
	if h := l.of(session); h != nil {
		return h.conversation
	}
	return nil
}

func (l *Launcher) launched(ctx context.Context, q core.Launched) (core.Session, error) {
	l.mu.Lock()
	session := q.Ticket
	if at := slices.IndexFunc(l.tickets, func(t [2]string) bool { return t[0] == q.Ticket }); at >= 0 {
		session = l.tickets[at][1]
	}
	l.mu.Unlock()
	return core.Ask(ctx, l.Hub, core.FindSession{Session: session})
}

func (l *Launcher) recordings(ctx context.Context, q core.Recordings) ([]core.Recording, error) {
	session, err := core.Ask(ctx, l.Hub, core.FindSession{Session: q.Session})
	if err != nil {
		return nil, err
	}
	return recording.List(l.Home.Recordings(), session.ID, cmp.Or(session.Hosting.Terminal, session.ID)), nil
}

func (l *Launcher) open(ctx context.Context, prefix string, size core.Size) (core.Stream, error) {
	session, err := core.Ask(ctx, l.Hub, core.FindSession{Session: prefix})
	switch hosting := session.Hosting; {
	case err != nil:
		return nil, err
	case !session.Live():
		return nil, core.NewMessage("talk.ended")
	case hosting.Terminal == "":
		return nil, core.NewMessage("launch.notOurs")
	case !hosting.Structured:
		return l.hostOf(hosting).Attach(hosting.Terminal, size.Bounded())
	}
	agent := l.Agents.Named(session.Agent)
	host := l.LoginHost().WithAccountOf(agent, session.Facts)
	offer, err := offerOf(agent, host)
	if err != nil {
		return nil, err
	}
	args := agent.(adapter.ServerDriver).ViewerArgs(offer.Program, l.socketOf(session.Hosting), session)
	return terminal.View(terminal.Program{Args: args, Env: host.Environ, Folder: session.Cwd}, size.Bounded())
}
