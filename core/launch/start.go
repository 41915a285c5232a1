package launch

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	fields "mvdan.cc/sh/v3/shell"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/git"
	"skerry/core/launch/terminal"
	"skerry/core/worktree"
	"skerry/platform/files"
	"skerry/platform/shell"
)

const (
	// A program that lasts this long has started.
	startTime        = 1200 * time.Millisecond
	serverTime       = 40 * time.Second
	pollEvery        = 30 * time.Millisecond
	maxName          = 60
	maxTickets       = 64
	maxHandOffs      = 32
	maxSecretsLength = 64 << 10
)

// A job is a session on its way to being started.
type job struct {
	adapter.LaunchSpec
	agent    adapter.Agent
	host     adapter.Host
	session  string // its id, if it has one already
	worktree core.Worktree
}

func launchOption(agent adapter.Agent, host adapter.Host) (core.LaunchOption, error) {
	var offer core.LaunchOption
	if offerer, ok := agent.(adapter.Startable); ok {
		offer = offerer.Offer(host)
	}
	_, offer.Reviews = agent.(adapter.Reviewer)
	offer.Identity = agent.Identity()
	if offer.Program == "" {
		return offer, core.NewMessage("talk.noProgram", "Agent", offer.Label, "Name", offer.Name)
	}
	return offer, nil
}

// earlierFacts gives the latest session of an agent in a chain of hand-offs that ends with one, or nothing.
func (l *Launcher) earlierFacts(agent, session string) core.Facts {
	for hops := 0; session != "" && hops < maxHandOffs; hops++ {
		record := l.Store.Record(session)
		if record == nil {
			break
		}
		if record.Agent == agent {
			return record.Facts
		}
		session = cmp.Or(record.Relation(core.TookOver).Session, record.Relation(core.Reviewing).Session)
	}
	return core.Facts{}
}

// prepare makes a job that uses the account of an earlier session, if there is one.
func (l *Launcher) prepare(agent, folder string, choices core.LaunchChoices, earlier core.Facts) (j job, err error) {
	j = job{agent: l.Agents.Named(agent), LaunchSpec: adapter.LaunchSpec{LaunchChoices: choices, Folder: folder}}
	j.host = l.Login.hostNewerThan(loginAge).WithAccountOf(j.agent, earlier)
	offer, err := launchOption(j.agent, j.host)
	j.Program = offer.Program
	if err != nil {
		return j, err
	}
	if _, reviews := j.agent.(adapter.Reviewer); reviews && choices.Mode == core.ReviewMode {
		j.Raw = false
	} else if choices.Mode != "" && !slices.Contains(offer.Modes, choices.Mode) {
		return j, core.NewMessage(
			"launch.noMode",
			"Mode",
			choices.Mode,
			"Agent",
			offer.Label,
			"Modes",
			strings.Join(offer.Modes, ", "),
		)
	}
	if choices.Model != "" && !offer.Model {
		return j, core.NewMessage("launch.noModel", "Agent", offer.Label)
	}
	j.Extra, err = fields.Fields(choices.Arguments, j.host.Getenv)
	if err != nil {
		return j, core.NewMessage("launch.badArguments", "Cause", err)
	}
	if rest, fromHome := strings.CutPrefix(folder+"/", "~/"); fromHome {
		j.Folder = filepath.Join(j.host.UserHome, rest)
	}
	if info, err := os.Stat(j.Folder); err != nil || !info.IsDir() || !filepath.IsAbs(j.Folder) {
		return j, core.NewMessage("launch.noFolder", "Folder", folder)
	}
	j.Folder = filepath.Clean(j.Folder)
	j.NoRemote = j.NoRemote || offer.NoRemote != nil
	if choices.Mode == core.ReviewMode {
		j.Root, _ = git.ProjectAt(j.Folder)
		j.Secrets, err = l.secretsIn(j.Root)
	}
	return j, err
}

// secretsIn lists the files that a reviewer must not read. They go on its command line, so there is a limit.
func (l *Launcher) secretsIn(root string) ([]string, error) {
	room := maxSecretsLength
	if runtime.GOOS == "windows" { // which takes 32,767 characters for a whole command line
		room /= 16
	}
	var secrets []string
	for _, path := range l.SecretFiles(l.Lifetime, root) {
		secrets = append(secrets, files.Resolve(path))
	}
	slices.Sort(secrets)
	secrets = slices.Compact(secrets)
	if len(strings.Join(secrets, "")) > room {
		return nil, core.NewMessage("review.tooManySecrets", "Number", len(secrets))
	}
	return secrets, nil
}

func (l *Launcher) launch(ctx context.Context, a core.Launch) error {
	_, err := l.Start(ctx, a, "")
	return err
}

// Start starts a session, under a title or else one from its task, and gives its id.
func (l *Launcher) Start(ctx context.Context, a core.Launch, title string) (string, error) {
	switch {
	case len(a.Task) > core.MaxTask:
		return "", core.NewMessage("launch.tooLong", "Size", len(a.Task), "Limit", core.MaxTask)
	case strings.Contains(a.Task, "\x00"):
		return "", core.NewMessage("talk.notText")
	}
	j, err := l.prepare(a.Agent, a.Folder, a.Choices, l.earlierFacts(a.Agent, a.From))
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(a.Task) != "" {
		j.Task = a.Task
	}
	launcher, takesTask := j.agent.(adapter.Launcher)
	takesTask = takesTask && !launcher.Recipe(j.host, j.LaunchSpec).TaskLeft
	if len(a.Images) > 0 && (!takesTask || j.Task == "") {
		return "", core.NewMessage("launch.noImages")
	}
	j.Name = nameOf(cmp.Or(title, a.Task), filepath.Base(j.Folder))
	var carried func(session string)
	j.Images, carried, err = l.Outbox.Carry(a.Images)
	if err != nil {
		return "", err
	}
	defer func() { carried(j.session) }()
	if a.Worktree {
		j.worktree, j.Folder, err = worktree.Add(ctx, j.host, j.Folder, j.Name)
		if err != nil {
			return "", err
		}
	}
	if err := l.start(&j); err != nil {
		j.session = ""
		if a.Worktree {
			err = errors.Join(err, l.removeWorktree(context.WithoutCancel(ctx), j.worktree))
		}
		return "", err
	}
	l.mu.Lock()
	l.tickets = append(l.tickets[max(len(l.tickets)-maxTickets, 0):], [2]string{a.Ticket, j.session})
	l.mu.Unlock()
	if !takesTask && j.Task != "" {
		l.offerTask(j, core.CallerOf(ctx).LocalOnly)
	}
	if a.Remember {
		_ = l.Store.Remember(a.Agent, a.Choices) // the session has started all the same
	}
	return j.session, nil
}

// nameOf gives a name that no program can take for a flag.
func nameOf(text, otherwise string) string {
	return cmp.Or(strings.TrimLeft(core.Clip(core.Headline(text), maxName), "- "), strings.TrimLeft(otherwise, "- "))
}

// offerTask has a desktop put the task on its clipboard, unless the user is at another machine.
func (l *Launcher) offerTask(j job, elsewhere bool) {
	l.mu.Lock()
	l.copyableTask = j.Task
	l.mu.Unlock()
	notice := core.NewMessage("launch.notCopied", "Agent", j.agent.Identity().Label)
	if !elsewhere && l.Hub.HasDesktop() {
		notice = core.NewMessage("launch.copied", "Agent", j.agent.Identity().Label)
		l.Hub.OfferTaskToCopy()
	}
	_, _ = l.Hub.Report(core.Event{Kind: core.Warned, Session: j.session, At: time.Now(), Warning: notice})
}

func (l *Launcher) socketOf(hosting core.Hosting) string {
	return filepath.Join(l.Home.Terminals(), hosting.Terminal[max(len(hosting.Terminal)-8, 0):]+".sock")
}

// start gives the job its session. With an error, nothing is left running.
func (l *Launcher) start(j *job) error {
	name := j.agent.Identity().Name
	tmux := l.tmux()
	if err := os.MkdirAll(l.Home.Terminals(), 0o700); err != nil {
		return err
	}
	if tmux.Program != "" {
		if err := tmux.Check(l.Lifetime); err != nil {
			return err
		}
	}
	recipe := adapter.LaunchCommand{Args: append([]string{j.Program}, j.Extra...)}
	if launcher, ok := j.agent.(adapter.Launcher); ok {
		recipe = launcher.Recipe(j.host, j.LaunchSpec)
	}
	if recipe.Native != "" {
		j.session = cmp.Or(j.session, l.Store.SessionID(name, recipe.Native))
	}
	j.session = cmp.Or(j.session, core.NewID())
	conductor, structured := j.agent.(adapter.ServerDriver)
	term := &hostedTerminal{busy: true, seenAlive: true}
	term.Hosting = core.Hosting{
		Terminal:   j.session + "-" + core.NewID()[:8],
		Structured: structured && !j.Raw,
		Fragile:    tmux.Program == "",
		Worktree:   j.worktree,
	}
	term.Session = j.session
	term.Agent = name
	term.Choices = j.LaunchChoices
	if term.Structured {
		recipe.Args = conductor.ServerArgs(j.LaunchSpec, l.socketOf(term.Hosting))
	}
	arrived := l.arrivals.expect(name)
	defer arrived()
	running, err := l.hostOf(term.Hosting).
		Start(l.Lifetime, term.Terminal.Terminal, terminal.Program{Args: recipe.Args, Env: append(shell.Without(j.host.Environ, recipe.Unset...), recipe.Env...), Folder: j.Folder})
	if err != nil {
		return err
	}
	_, builtIn := j.agent.(adapter.Connector)
	term.Runner = core.Runner{ID: running.ID, Recognised: builtIn, TmuxSocket: running.TmuxSocket, TmuxPane: running.TmuxPane}
	facts := core.Facts{
		Native:  cmp.Or(j.Resume, recipe.Native),
		Cwd:     j.Folder,
		Runner:  term.Runner,
		Hosting: term.Hosting,
		Link:    recipe.Link,
		Model:   j.Model,
		Mode:    j.Mode,
	}
	if holder, holds := j.agent.(adapter.AccountHolder); holds {
		variable := holder.Accounts().Variable
		facts.Account = adapter.AccountOf(j.agent, map[string]string{variable: j.host.Getenv(variable)}, "")
	}
	if j.Task != "" {
		facts.Title = j.Name
	}
	l.mu.Lock()
	l.terminals[term.Terminal.Terminal] = term
	l.save(term)
	l.mu.Unlock()
	if term.Structured {
		arrived() // no hook claims such a terminal
		err = l.openConversation(term, j, facts)
	} else {
		l.announce(j, facts)
		arrived()
		err = l.awaitStartUp(term)
	}
	return l.finishStart(term, j, err)
}

func (l *Launcher) announce(j *job, facts core.Facts) {
	l.Sink(j.agent, facts).Tell(core.Event{Kind: core.Launching, Session: j.session, Cwd: j.Folder})
}

var errExited = errors.New("it has exited")

// awaitStartUp waits until the program has been heard from, or has run for a moment.
func (l *Launcher) awaitStartUp(term *hostedTerminal) error {
	for deadline := time.Now().Add(startTime); time.Now().Before(deadline); time.Sleep(pollEvery) {
		if term.Runner.Ended() {
			return errExited
		}
		l.mu.Lock()
		session := l.Hub.Session(term.Session)
		l.mu.Unlock()
		if session != nil && session.Reports {
			break
		}
	}
	return nil
}

func (l *Launcher) finishStart(term *hostedTerminal, j *job, err error) error {
	if err == nil {
		l.mu.Lock()
		term.busy = false
		l.mu.Unlock()
		core.SendLatest(l.terminalAdded, struct{}{})
		return nil
	}
	exit := l.tearDown(term)
	l.forget(func(other *hostedTerminal) bool { return other == term })
	if row := l.Hub.Session(term.Session); j.Resume == "" && row != nil && row.Task == "" { // it never was a session
		l.Hub.ForgetSession(term.Session)
		_ = l.Store.DeleteSession(term.Session) // or it stays in History
	}
	if errors.Is(err, errExited) {
		return exitMessage(j.agent.Identity().Label, exit)
	}
	return err
}

func exitMessage(agent string, exit terminal.Exit) *core.Message {
	if exit.Status < 0 {
		return core.NewMessage("launch.killed", "Agent", agent, "Output", exit.Output)
	}
	return core.NewMessage("launch.exited", "Agent", agent, "Status", exit.Status, "Output", exit.Output)
}
