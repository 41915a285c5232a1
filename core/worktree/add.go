package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/git/github"
	"skerry/core/store"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

const (
	branchPrefix = "skerry/"
	slugWords    = 4
	maxSlug      = 32
)

var (
	slugWord   = lazy.Regexp(`[a-z0-9]+`)
	pullNumber = lazy.Regexp(`^(?:#|https?://\S+/pull/)?(\d+)(?:/\S*)?$`)
)

// A Wish describes a worktree that is to be made.
type Wish struct {
	core.WorktreeSource
	// Folder is anywhere in the repository, and Name is the session's.
	Folder, Name   string
	Session, Group string
	Place          int
}

// Add makes a worktree beside the repository that a wish's folder is in.
// It also returns the worktree's counterpart of that folder, or the worktree's top folder if it has none.
func (w *Worktrees) Add(ctx context.Context, wish Wish) (tree core.Worktree, inside string, err error) {
	repository, err := RepositoryAround(wish.Folder)
	if err != nil {
		return tree, "", err
	}
	defer w.Lock(repository)()
	slug := Slug(wish.Name) + "-" + core.NewID()[:4] // with a name used again, a resumed session could meet another
	record := store.WorktreeRecord{Session: wish.Session, Place: wish.Place, CopyEnv: wish.CopyEnv}
	record.Repository = repository
	record.Path = repository + "-" + slug
	record.Branch = branchPrefix + slug
	record.Group = wish.Group
	record.Base = cmp.Or(wish.Base, w.Settings(repository)[core.BaseBranch])
	user := w.User(wish.Folder)
	args, err := plan(ctx, user, wish, &record)
	if err != nil {
		return tree, "", err
	}
	// The record comes first, so that a kill leaves the worktree listed.
	w.Update(record.Path, func(stored *store.WorktreeRecord) { *stored = record })
	if _, err := user.Git(ctx, append([]string{"worktree", "add", "--quiet"}, args...)...); err != nil {
		if !files.Exists(record.Path) { // a hook can fail after the folder has been made
			w.forget(record.Path)
		}
		return tree, "", err
	}
	checkout, _ := git.ProjectAt(files.Resolve(wish.Folder))
	below, _ := filepath.Rel(checkout, files.Resolve(wish.Folder))
	inside = filepath.Join(record.Path, below)
	if !filepath.IsLocal(below) || !files.Exists(inside) {
		inside = record.Path
	}
	return record.Worktree, inside, nil
}

// plan completes a record, and returns the arguments with which git makes its worktree.
func plan(ctx context.Context, user git.User, wish Wish, record *store.WorktreeRecord) ([]string, error) {
	if record.Base != "" && len(user.BaseNamed(ctx, record.Base).Tips) == 0 {
		return nil, core.NewMessage("worktree.noBase", "Base", record.Base)
	}
	switch {
	case wish.Pull != "":
		return planPull(ctx, user, wish, record)
	case wish.Branch != "":
		return planBranch(ctx, user, wish.Branch, record)
	}
	start := user.CommitOf(ctx, "HEAD")
	if record.Base == "" {
		record.Base = cmp.Or(user.Branch(ctx), start)
	} else {
		start = cmp.Or(user.CommitOf(ctx, "refs/heads/"+record.Base), user.CommitOf(ctx, record.Base))
		start = cmp.Or(start, user.BaseNamed(ctx, record.Base).Tips[0])
	}
	if start == "" {
		return nil, core.NewMessage("worktree.noCommit")
	}
	return []string{"-b", record.Branch, "--", record.Path, start}, nil
}

// planBranch works on a branch that exists here, or on the remote.
func planBranch(ctx context.Context, user git.User, name string, record *store.WorktreeRecord) ([]string, error) {
	remote := user.RemoteOf(ctx, name)
	if !user.HasRef(ctx, "refs/heads/"+name) {
		name = strings.TrimPrefix(name, remote+"/")
	}
	record.Branch = name
	switch tracked := "refs/remotes/" + remote + "/" + name; {
	case strings.HasPrefix(name, "-"): // git would take it for an option
	case user.HasRef(ctx, "refs/heads/"+name):
		record.Borrowed = true
		return []string{"--", record.Path, name}, nil
	case user.HasRef(ctx, tracked):
		return []string{"--track", "-b", name, "--", record.Path, tracked}, nil
	}
	return nil, core.NewMessage("worktree.noBranch", "Branch", name)
}

// planPull works on a pull request's own branch or, for one from a fork, on a copy of that.
func planPull(ctx context.Context, user git.User, wish Wish, record *store.WorktreeRecord) ([]string, error) {
	number := pullNumber.FindStringSubmatch(strings.TrimSpace(wish.Pull))
	remote := user.RemoteOf(ctx, "")
	switch {
	case number == nil:
		return nil, core.NewMessage("worktree.noPull", "Pull", wish.Pull)
	case remote == "":
		return nil, core.NewMessage("pull.noRemote")
	}
	pull := github.Pull{IsCrossRepository: true} // without gh, nothing says whose code it is
	if gh := (github.Client{User: user}); gh.Installed() {
		var err error
		pull, err = gh.View(ctx, number[0])
		if err != nil {
			return nil, err
		}
		record.Base = cmp.Or(wish.Base, pull.BaseRefName)
	}
	wanted := "refs/heads/" + pull.HeadRefName
	if pull.IsCrossRepository {
		wanted = "refs/pull/" + number[1] + "/head"
	}
	if _, err := user.Git(ctx, "fetch", "--quiet", "--", remote, wanted); err != nil {
		return nil, err
	}
	head := user.CommitOf(ctx, "FETCH_HEAD")
	if pull.HeadRefOid != "" && pull.HeadRefOid != head { // the address may be of another repository
		return nil, core.NewMessage("worktree.noPull", "Pull", wish.Pull)
	}
	if !pull.IsCrossRepository {
		_, _ = user.Git(ctx, "fetch", "--quiet", ".", head+":"+wanted) // brings an older local copy up to date, if it can
		return planBranch(ctx, user, pull.HeadRefName, record)
	}
	record.Foreign = true
	return []string{"-b", record.Branch, "--", record.Path, head}, nil
}

// Slug makes a name for a folder and a branch from the first words of a session's name.
func Slug(name string) string {
	slug := strings.Join(slugWord.FindAllString(strings.ToLower(name), slugWords), "-")
	return cmp.Or(slug[:min(len(slug), maxSlug)], "work")
}

// BranchFor names a branch for a session that has none of its own.
func BranchFor(session core.Session) string {
	return branchPrefix + Slug(session.Title) + "-" + session.ID[:4]
}
