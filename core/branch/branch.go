// Package branch takes a session's work from its checkout to the base: review comments, commits, pull requests and
// merges. It also warns of worktrees that would conflict, and compares the attempts of several agents at one task.
package branch

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/checkpoint"
	"skerry/core/git"
	"skerry/core/handoff/brief"
	"skerry/core/store"
	"skerry/core/worktree"
	"skerry/platform/files"
)

const (
	listedCommits = 100
	listedFiles   = 5 // in a message
)

// Hub is what this feature needs of the hub.
type Hub interface {
	core.Client
	Latest() *core.Snapshot
	WatchStates(ctx context.Context) (<-chan core.Snapshot, error)
	Report(events ...core.Event) (<-chan core.Decision, error)
	HistoryChanged()
}

// Deps is what this feature works with.
type Deps struct {
	// Lifetime ends a commit, a push or a merge. They go on when their caller leaves.
	Lifetime    context.Context
	Hub         Hub
	Store       *store.Store
	Worktrees   *worktree.Worktrees
	Checkpoints *checkpoint.Manager
	// SetProject changes a project's settings in the file.
	SetProject func(repository string, changes core.ProjectSettings) error
}

// Branches serves the calls about sessions' branches.
type Branches struct {
	Deps
	pullOpened chan struct{} // wakes the polling
	commenting sync.Mutex
	looking    sync.Mutex // keeps an older look at a pull request from being stored after a newer one

	mu        sync.Mutex
	obstacles map[string]obstacle    // to the latest merge, by the checkout's root
	clashes   map[[2]string][]string // the files in which two checkouts conflict, by their roots
}

// An obstacle holds for as long as the branch is at the same commit.
type obstacle struct {
	why  *core.Message
	head string
}

// New returns the feature.
func New(deps Deps) *Branches {
	return &Branches{
		Deps:       deps,
		pullOpened: make(chan struct{}, 1),
		obstacles:  map[string]obstacle{},
		clashes:    map[[2]string][]string{},
	}
}

// Handlers returns the actions and queries that this feature serves.
func (b *Branches) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(b.describeProject),
		core.OnQuery(b.jobOutput),
		core.OnQuery(b.leftovers),
		core.OnQuery(b.describeBranch),
		core.OnQuery(b.comments),
		core.OnQuery(b.planCommit),
		core.OnQuery(b.compareAttempts),
		core.OnAction(b.setProject),
		core.OnAction(b.stopJob),
		core.OnAction(b.removeWorktrees),
		core.OnAction(b.saveComment),
		core.OnAction(b.deleteComment),
		core.OnAction(b.sendComments),
		core.OnAction(b.commit),
		core.OnAction(b.openPull),
		core.OnAction(b.refreshPull),
		core.OnAction(b.mergePull),
		core.OnAction(b.merge),
		core.OnAction(b.passOn),
	}
}

// Run follows open pull requests, and looks for conflicts between worktrees, until ctx ends.
func (b *Branches) Run(ctx context.Context) {
	var both sync.WaitGroup
	both.Go(func() { b.pollPulls(ctx) })
	b.watchForClashes(ctx)
	both.Wait()
	b.Worktrees.Wait()
}

// A checkout is the folder that a session works in.
type checkout struct {
	git.User
	session core.Session
	branch  string // empty when HEAD is detached
}

func (b *Branches) find(ctx context.Context, id string) (core.Session, error) {
	return core.Ask(ctx, b.Hub, core.FindSession{Session: id})
}

func (b *Branches) checkoutOf(ctx context.Context, id string) (c checkout, err error) {
	c.session, err = b.find(ctx, id)
	switch {
	case err != nil:
		return c, err
	case c.session.Root != "" && !files.Exists(c.session.Root):
		return c, core.NewMessage("changes.folderGone", "Folder", c.session.Root)
	case c.session.Root == "" || !files.Exists(files.Under(c.session.Root, ".git")):
		return c, git.ErrNoRepository
	}
	c.User = b.Worktrees.User(files.Resolve(c.session.Root))
	c.branch = c.Branch(ctx)
	return c, nil
}

func (b *Branches) describeBranch(ctx context.Context, q core.DescribeBranch) (info core.BranchInfo, _ error) {
	c, err := b.checkoutOf(ctx, q.Session)
	if c.session.Root != "" && !files.Exists(c.session.Root) {
		return core.BranchInfo{Gone: true, Pull: b.pullOf(ctx, c.session.ID).PullRequest}, nil
	}
	if err != nil {
		return info, err
	}
	var parts sync.WaitGroup
	parts.Go(func() {
		changed, _, _ := c.Status(ctx)
		info.Uncommitted = len(changed)
	})
	info.Project, err = b.Worktrees.Commands(ctx, c.Folder)
	info.Project.Settings = b.masked(ctx, c.session, info.Project.Settings)
	base := b.Worktrees.Base(ctx, c.Folder)
	info.Branch = c.branch
	info.Base = base.Name
	info.Remote = c.RemoteOf(ctx, c.branch)
	info.Pull = b.pullOf(ctx, c.session.ID).PullRequest
	if tips := base.Against(c.branch); len(tips) > 0 {
		info.Commits, info.Ahead = c.commitsAfter(ctx, tips)
		info.Behind, _ = strconv.Atoi(c.Value(ctx, "rev-list", "--count", tips[0], "--not", "HEAD"))
		info.Title, info.Body = summarize(c.session, info.Commits)
		info.Merged = (info.Ahead > 0 || c.hasHadCommits(ctx)) && b.Worktrees.IsMerged(ctx, c.Folder)
	}
	info.Obstacle = b.obstacleIn(ctx, c)
	info.Clashes = b.clashesOf(c.Folder)
	parts.Wait()
	return info, err
}

// hasHadCommits reports whether a branch has had a commit since it was made, as far as git remembers.
func (c checkout) hasHadCommits(ctx context.Context) bool {
	steps := c.Value(
		ctx,
		"log",
		"--walk-reflogs",
		"--no-show-signature",
		"--format=%gs",
		"-20",
		"refs/heads/"+c.branch,
		"--",
	)
	return strings.Contains("\n"+steps, "\ncommit")
}

// commitsAfter returns the latest of HEAD's commits that some other commits lack, and counts all of them.
func (c checkout) commitsAfter(ctx context.Context, tips []string) (commits []core.CommitInfo, count int) {
	span := slices.Concat([]string{"HEAD", "--not"}, tips, []string{"--"})
	count, _ = strconv.Atoi(c.Value(ctx, append([]string{"rev-list", "--count"}, span...)...))
	list := []string{
		"rev-list",
		"--no-commit-header",
		"--format=%h%x00%ct%x00%an%x00%s",
		"-" + strconv.Itoa(listedCommits),
	}
	for line := range strings.Lines(c.Value(ctx, append(list, span...)...)) {
		if fields := strings.SplitN(line, "\x00", 4); len(fields) == 4 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			commit := core.CommitInfo{Hash: fields[0], At: time.Unix(seconds, 0)}
			commit.Author = core.FirstLine(fields[2])
			commit.Subject = core.FirstLine(fields[3])
			commits = append(commits, commit)
		}
	}
	return commits, count
}

// summarize gives a title and a body for several commits together.
func summarize(session core.Session, commits []core.CommitInfo) (title, body string) {
	if len(commits) == 1 {
		return commits[0].Subject, ""
	}
	var lines []string
	for _, commit := range slices.Backward(commits) {
		lines = append(lines, "- "+commit.Subject)
	}
	return subjectFor(session), strings.Join(lines, "\n")
}

// subjectFor suggests the first line of a commit's message.
func subjectFor(session core.Session) string {
	const longest = 72
	return strings.TrimSuffix(core.Clip(core.FirstLine(cmp.Or(session.Title, session.Task, session.Branch)), longest), ".")
}

// nameSome lists the first of some files.
func nameSome(names []string) string {
	if len(names) > listedFiles {
		names = append(slices.Clone(names[:listedFiles]), "…")
	}
	return strings.Join(names, ", ")
}

// revised tells the screens that show a session to ask again.
func (b *Branches) revised(session core.Session) {
	_, _ = b.Hub.Report(core.Event{Kind: core.TimelineRevised, Session: session.ID, At: time.Now()})
	if !session.Live() {
		b.Hub.HistoryChanged()
	}
}

// tell sends a message to a session, which is resumed if it has ended.
func (b *Branches) tell(ctx context.Context, session core.Session, text string) error {
	return core.Do(ctx, b.Hub, core.SendMessage{Session: session.ID, Text: text, Resume: !session.Live()})
}

func (b *Branches) maskFor(session core.Session) brief.Mask {
	return brief.MaskFor(b.Worktrees.Host().Environ, session)
}
