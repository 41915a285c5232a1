// Package launch starts agents, looks after the terminals that they run in, and ends them.
package launch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/launch/recording"
	"skerry/core/launch/terminal"
	"skerry/core/outbox"
	"skerry/core/store"
	"skerry/platform/paths"
)

// Hub is what launching needs of the hub.
type Hub interface {
	core.Asker
	Latest() *core.Snapshot
	Session(id string) *core.Session
	Settings() *core.Settings
	HasDesktop() bool
	Report(events ...core.Event) (<-chan core.Decision, error)
	ForgetSession(id string)
	SetLostSessions(lost []core.LostSession)
	OfferTaskToCopy()
	HistoryChanged()
	SetProblem(problem core.Problem)
}

// Deps is what a launcher works with.
type Deps struct {
	// Lifetime ends the conversations that Skerry drives.
	Lifetime context.Context
	Hub      Hub
	*Registry
	Login  *LoginShell
	Store  *store.Store
	Outbox *outbox.Outbox
	Agents adapter.Agents
	Host   adapter.Host
	Home   paths.Home
	// Sink returns the way into the hub for a conversation that no hook reports.
	Sink func(agent adapter.Agent, facts core.Facts) adapter.Sink
	// SecretFiles lists the files of a project that a reviewer must not read.
	SecretFiles func(ctx context.Context, root string) []string
}

// A Launcher owns the sessions that Skerry starts on one host.
type Launcher struct {
	Deps
	plain      *terminal.Plain
	terminalAdded   chan struct{}
	background sync.WaitGroup

	// The registry's lock guards these too.
	resuming     map[string]bool
	tickets      [][2]string // each with its session, the latest last
	copyableTask string
}

// New returns a launcher.
func New(deps Deps) *Launcher {
	return &Launcher{
		Deps:     deps,
		plain:    &terminal.Plain{Recordings: deps.Home.Recordings()},
		terminalAdded: make(chan struct{}, 1),
		resuming: map[string]bool{},
	}
}

// Handlers returns the actions and queries that this feature serves.
func (l *Launcher) Handlers() []core.Handler {
	return []core.Handler{
		core.OnAction(l.launch),
		core.OnAction(l.resume),
		core.OnAction(l.end),
		core.OnAction(l.forgetLost),
		core.OnQuery(l.menu),
		core.OnQuery(l.launched),
		core.OnQuery(l.recordings),
		core.OnQuery(l.recordingPart),
		core.OnQuery(l.taskToCopy),
		core.OnTerminal(l.openTerminal),
	}
}

func (l *Launcher) recordingPart(_ context.Context, q core.RecordingPart) ([]byte, error) {
	return recording.Read(l.Home.Recordings(), q)
}

func (l *Launcher) taskToCopy(context.Context, core.TaskToCopy) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.copyableTask, nil
}

func (l *Launcher) openTerminal(ctx context.Context, session string, size core.Size) (core.Stream, error) {
	stream, err := l.open(ctx, session, size)
	if err == nil && size.Drawn {
		stream = terminal.Drawn(stream, size)
	}
	return stream, err
}

// tmux does not wait for the login shell where Skerry's own PATH has the program.
func (l *Launcher) tmux() terminal.Tmux {
	env := l.Host.Environ
	if terminal.FindTmux(env) == "" {
		env = l.Login.Host().Environ
	}
	return terminal.Tmux{Program: terminal.FindTmux(env), Home: l.Home, Env: env}
}

func (l *Launcher) hostOf(hosting core.Hosting) terminal.Host {
	if hosting.Fragile {
		return l.plain
	}
	return l.tmux()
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
	host := l.Login.Host().WithAccountOf(agent, session.Facts)
	offer, err := launchOption(agent, host)
	if err != nil {
		return nil, err
	}
	args := agent.(adapter.ServerDriver).ViewerArgs(offer.Program, l.socketOf(session.Hosting), session)
	return terminal.View(terminal.Program{Args: args, Env: host.Environ, Folder: session.Cwd}, size.Bounded())
}
