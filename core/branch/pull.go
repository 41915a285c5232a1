package branch

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/git/github"
	"skerry/core/store"
	"skerry/core/worktree"
	"skerry/platform/files"
)

const (
	// A pull request is looked at again after leastPause. While nothing changes and no check runs, each pause is twice
	// as long as the one before, up to mostPause.
	leastPause = 30 * time.Second
	mostPause  = 10 * time.Minute
	pushTime   = 30 * time.Minute // with the user's hooks
)

func (b *Branches) pullOf(ctx context.Context, session string) store.Pull {
	if pulls, _ := b.Store.Pulls(ctx, session); len(pulls) > 0 { // trouble with the store is reported elsewhere
		return pulls[0]
	}
	return store.Pull{}
}

func (b *Branches) openPull(_ context.Context, action core.OpenPull) error {
	ctx, cancel := context.WithTimeout(b.Lifetime, pushTime)
	defer cancel()
	c, err := b.checkoutOf(ctx, action.Session)
	if err := cmp.Or(err, b.Worktrees.CheckSettings()); err != nil {
		return err
	}
	base := b.Worktrees.Base(ctx, c.Folder)
	remote := c.RemoteOf(ctx, c.branch)
	tips := base.Against(c.branch)
	commits, _ := c.commitsAfter(ctx, tips[max(len(tips)-1, 0):])
	switch {
	case c.branch == "":
		return core.NewMessage("commit.detached")
	case remote == "":
		return core.NewMessage("pull.noRemote")
	case base.Branch == "":
		return core.NewMessage("merge.noTarget", "Base", base.Name)
	case len(commits) == 0:
		return core.NewMessage("merge.nothing", "Base", base.Name)
	case c.branch != base.Branch && c.hasUnpushedOf(ctx, base):
		return core.NewMessage("pull.baseUnpushed", "Base", base.Branch)
	}
	earlier := b.pullOf(ctx, c.session.ID)
	pull := store.Pull{Session: c.session.ID, Root: c.Folder, Repository: c.session.Repository, Branch: c.branch}
	push := []string{"push", "--quiet", "--set-upstream"}
	if c.branch == base.Branch { // a push must not put the work on the base itself
		pull.Branch = cmp.Or(earlier.Branch, worktree.BranchFor(c.session))
		push = push[:2]
	}
	if _, err := c.Git(ctx, append(push, "--", remote, "refs/heads/"+c.branch+":refs/heads/"+pull.Branch)...); err != nil {
		return err
	}
	if earlier.State == core.PullOpen && earlier.Branch == pull.Branch {
		return b.look(ctx, earlier)
	}
	if strings.TrimSpace(action.Title) == "" {
		title, body := summarize(c.session, commits)
		action.Title = title
		action.Body = cmp.Or(action.Body, body)
	}
	return b.create(ctx, c, pull, remote, base.Branch, action)
}

// hasUnpushedOf reports whether a branch has commits that the user has made on its base, and has kept from the remote.
// What Skerry has merged into the base since is finished work, and does not count.
func (c checkout) hasUnpushedOf(ctx context.Context, base git.Base) bool {
	if len(base.Tips) < 2 {
		return false
	}
	tip := base.Tips[0]
	moves := c.Value(
		ctx,
		"log",
		"--walk-reflogs",
		"--no-show-signature",
		"--format=%H %gs",
		"refs/heads/"+base.Branch,
		"--",
	)
	for move := range strings.Lines(moves) {
		if commit, cause, _ := strings.Cut(move, " "); !strings.HasPrefix(cause, mergeCause) {
			tip = commit
			break
		}
	}
	return c.Value(ctx, "rev-list", "-1", c.ForkPoint(ctx, []string{tip}), "--not", "--remotes") != ""
}

// create opens the pull request of a branch that has been pushed. Without gh, or if gh refuses, the session gets the
// host's page for that.
func (b *Branches) create(
	ctx context.Context,
	c checkout,
	pull store.Pull,
	remote, base string,
	wish core.OpenPull,
) error {
	var err error
	if gh := (github.Client{User: c.User}); gh.Installed() {
		pull.Link, err = gh.OpenFor(ctx, pull.Branch)
		if err == nil && pull.Link == "" {
			pull.Link, err = gh.Create(ctx, pull.Branch, base, wish)
		}
		if err == nil {
			pull.State = core.PullOpen
			return cmp.Or(b.keep(store.Pull{}, pull), b.look(ctx, pull))
		}
		pull.Trouble = core.NewMessage("pull.notOpened", "Cause", err)
		err = pull.Trouble
	}
	pull.State = core.PullPushed
	pull.Link = git.PullPage(c.Value(ctx, "remote", "get-url", "--", remote), base, pull.Branch)
	return cmp.Or(b.keep(store.Pull{}, pull), err)
}

func (b *Branches) openPullOf(ctx context.Context, id string) (store.Pull, error) {
	session, err := b.find(ctx, id)
	pull := b.pullOf(ctx, session.ID)
	if err == nil && pull.State != core.PullOpen {
		err = core.NewMessage("pull.none")
	}
	return pull, err
}

func (b *Branches) refreshPull(ctx context.Context, action core.RefreshPull) error {
	pull, err := b.openPullOf(ctx, action.Session)
	if err != nil {
		return err
	}
	return b.look(ctx, pull)
}

func (b *Branches) mergePull(_ context.Context, action core.MergePull) error {
	ctx := b.Lifetime
	pull, err := b.openPullOf(ctx, action.Session)
	if err != nil {
		return err
	}
	if c, err := b.checkoutOf(ctx, action.Session); err == nil {
		if err := b.checkCommitted(ctx, c); err != nil {
			return err
		}
		if !c.IsAncestor(ctx, "HEAD", pull.Head) {
			return core.NewMessage("pull.differs")
		}
	}
	if err := b.ghFor(pull).Merge(ctx, pull.Link, pull.Head, action.Squash); err != nil {
		return err
	}
	return b.look(ctx, pull)
}

// ghFor runs gh in a pull request's repository, which outlasts its worktree.
func (b *Branches) ghFor(pull store.Pull) github.Client {
	folder := pull.Repository
	if !files.Exists(folder) {
		folder = b.Hub.Latest().UserHome
	}
	return github.Client{User: b.Worktrees.User(folder)}
}

// look asks the host about a pull request.
func (b *Branches) look(ctx context.Context, pull store.Pull) error {
	b.looking.Lock()
	defer b.looking.Unlock()
	before := b.pullOf(ctx, pull.Session)
	if before.Link != pull.Link { // it has been erased or replaced meanwhile
		return nil
	}
	now := before
	seen, err := b.ghFor(pull).View(ctx, pull.Link)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil {
		now.PullRequest = seen.Summary()
	}
	now.Trouble = core.MessageOf(err)
	return cmp.Or(b.keep(before, now), err)
}

// keep stores a pull request, and tells its session's row and the inbox what is new.
func (b *Branches) keep(before, now store.Pull) error {
	defer core.SendLatest(b.pullOpened, struct{}{})
	if reflect.DeepEqual(before, now) {
		return nil
	}
	if err := b.Store.SavePull(now); err != nil {
		return err
	}
	if now.State == core.PullMerged && b.Worktrees.At(now.Root).Session != "" {
		b.Worktrees.Update(now.Root, func(record *store.WorktreeRecord) { record.Merged = now.Head })
	}
	changed := core.Event{Kind: core.PullChanged, Session: now.Session, At: time.Now(), Pull: now.PullSummary}
	changed.Earlier = b.Store.Record(now.Session)
	events := []core.Event{changed}
	for _, news := range newsBetween(before, now) {
		events = append(events, core.Event{Kind: core.Warned, Session: now.Session, At: changed.At, Warning: news})
	}
	_, err := b.Hub.Report(events...)
	return err
}

func newsBetween(before, now store.Pull) (news []*core.Message) {
	if now.State != core.PullOpen {
		return nil
	}
	if now.Checks == core.JobFailed && (before.Checks != core.JobFailed || before.Head != now.Head) {
		news = append(news, core.NewMessage("pull.checkFailed", "Number", now.Number, "Check", now.Results[0].Name))
	}
	switch {
	case now.ChangesRequested && !before.ChangesRequested:
		news = append(news, core.NewMessage("pull.changesRequested", "Number", now.Number))
	case now.Approved && !before.Approved:
		news = append(news, core.NewMessage("pull.approved", "Number", now.Number))
	case now.Remarks > before.Remarks:
		news = append(news, core.NewMessage("pull.remarked", "Number", now.Number))
	}
	return news
}

// A pace says when a pull request is next looked at.
type pace struct {
	seen  core.PullRequest
	pause time.Duration
	due   time.Time
}

// after gives the pace that follows a look, or a change that something else has seen.
func (p pace) after(pull core.PullRequest, now time.Time) pace {
	pause := min(2*p.pause, mostPause)
	changed := pull.PullSummary != p.seen.PullSummary || pull.Head != p.seen.Head
	switch {
	case changed || p.pause == 0:
		pause = leastPause
	case pull.Checks == core.JobRunning && pull.Trouble == nil:
		pause = min(pause, 2*leastPause)
	}
	return pace{seen: pull, pause: pause, due: now.Add(pause)}
}

// pollPulls looks at the open pull requests until ctx ends. With none, it sets no timer.
func (b *Branches) pollPulls(ctx context.Context) {
	paces := map[string]pace{}
	for ctx.Err() == nil {
		open, _ := b.Store.Pulls(ctx, "") // trouble with the store is reported elsewhere
		var dues []time.Time
		next := map[string]pace{}
		for _, pull := range open {
			p, known := paces[pull.Session]
			isDue := known && !time.Now().Before(p.due)
			if isDue {
				_ = b.look(ctx, pull) // the pull request keeps the failure
				pull = b.pullOf(ctx, pull.Session)
			}
			if isDue || !known || pull.Head != p.seen.Head {
				p = p.after(pull.PullRequest, time.Now())
			}
			next[pull.Session] = p
			dues = append(dues, p.due)
		}
		paces = next
		var due <-chan time.Time
		if len(dues) > 0 {
			due = time.After(time.Until(slices.MinFunc(dues, time.Time.Compare)))
		}
		select {
		case <-ctx.Done():
		case <-b.pullOpened:
		case <-due:
		}
	}
}
