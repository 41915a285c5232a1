// Package worktree adds and removes the git worktrees that launched sessions work in.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/git"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/process"
	"skerry/platform/shell"
)

const (
	branchPrefix = "skerry/"
	slugWords    = 4
	maxSlug      = 32
)

var slugWord = lazy.Regexp(`[a-z0-9]+`)

// runGit runs with the user's whole environment, since a checkout can need their filters and keys.
func runGit(ctx context.Context, host adapter.Host, folder string, args ...string) (string, error) {
	command := process.Command(
		ctx,
		cmp.Or(shell.Find(host.Environ, "git"), "git"),
		append([]string{"-C", folder}, args...)...)
	command.Env = append(
		shell.Without(host.Environ, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"),
		"GIT_TERMINAL_PROMPT=0",
	)
	command.WaitDelay = time.Second
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(cmp.Or(core.Clip(strings.TrimSpace(string(exit.Stderr)), 500), err.Error()))
	}
	if err != nil {
		return "", core.NewMessage("changes.gitFailed", "Cause", err)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// Add makes one beside the repository, from its last commit, and gives the same folder in it.
func Add(ctx context.Context, host adapter.Host, folder, name string) (w core.Worktree, inside string, err error) {
	w.Repository, err = runGit(ctx, host, folder, "rev-parse", "--show-toplevel")
	if err != nil {
		return w, "", core.NewMessage("worktree.noRepository", "Folder", folder)
	}
	if _, err := runGit(ctx, host, folder, "rev-parse", "--verify", "HEAD"); err != nil {
		return w, "", core.NewMessage("worktree.noCommit")
	}
	checkout := filepath.FromSlash(w.Repository)
	w.Repository = MainCheckout(checkout, git.RepositoryOf(checkout))
	words := slugWord.FindAllString(strings.ToLower(name), slugWords)
	slug := cmp.Or(strings.Join(words, "-"), "work")
	slug = slug[:min(len(slug), maxSlug)]
	slug += "-" + core.NewID()[:4] // no name comes back, or a session that is resumed could find another in its folder
	w.Path = w.Repository + "-" + slug
	w.Branch = branchPrefix + slug
	if _, err := runGit(ctx, host, folder, "worktree", "add", "-b", w.Branch, w.Path, "HEAD"); err != nil {
		return w, "", err
	}
	if below, _ := filepath.Rel(
		checkout,
		files.Resolve(folder),
	); filepath.IsLocal(below) &&
		files.Exists(filepath.Join(w.Path, below)) {
		return w, filepath.Join(w.Path, below), nil
	}
	return w, w.Path, nil
}

// Restore makes one again that was removed, for its conversation to go on in.
func Restore(ctx context.Context, host adapter.Host, w core.Worktree) error {
	_, _ = runGit(ctx, host, w.Repository, "worktree", "remove", w.Path) // git may still list it
	args := []string{"worktree", "add", w.Path, w.Branch}
	if _, gone := runGit(ctx, host, w.Repository, "show-ref", "--verify", "refs/heads/"+w.Branch); gone != nil {
		args = []string{"worktree", "add", "-b", w.Branch, w.Path, "HEAD"}
	}
	_, err := runGit(ctx, host, w.Repository, args...)
	return err
}

// Remove removes a worktree and its branch, but only if all that they hold is also elsewhere
// and none of the sessions is working there. It reports whether it removed the folder.
func Remove(ctx context.Context, host adapter.Host, w core.Worktree, sessions []core.Session) (bool, error) {
	why := reasonToKeep(ctx, host, w, sessions)
	if why == nil {
		_, why = runGit(ctx, host, w.Repository, "worktree", "remove", w.Path)
	}
	if why != nil {
		return false, core.NewMessage("worktree.kept", "Folder", w.Path, "Cause", why)
	}
	_, err := runGit(ctx, host, w.Repository, "branch", "-D", w.Branch)
	return true, err
}

func reasonToKeep(ctx context.Context, host adapter.Host, w core.Worktree, sessions []core.Session) error {
	if slices.ContainsFunc(
		sessions,
		func(s core.Session) bool { return s.Live() && files.Within(files.Resolve(s.Cwd), w.Path) },
	) {
		return core.NewMessage("worktree.inUse")
	}
	if branch, _ := runGit(ctx, host, w.Path, "symbolic-ref", "HEAD"); branch != "refs/heads/"+w.Branch {
		return core.NewMessage("worktree.otherBranch", "Branch", w.Branch)
	}
	// git itself would remove ignored files, such as .env.
	unsaved, err := runGit(
		ctx,
		host,
		w.Path,
		"status",
		"--porcelain",
		"--untracked-files=normal",
		"--ignored",
		"--ignore-submodules=none",
	)
	if err != nil || unsaved != "" {
		return cmp.Or(err, error(core.NewMessage("worktree.unsaved", "File", core.Headline(unsaved[min(len(unsaved), 3):]))))
	}
	// Nor does it look at files that it has been told to take for unchanged.
	listed, err := runGit(ctx, host, w.Path, "ls-files", "-v", "-z")
	for entry := range strings.SplitSeq(listed, "\x00") {
		if tag, name, _ := strings.Cut(
			entry,
			" ",
		); err != nil ||
			tag != "H" && name != "" && files.Exists(filepath.Join(w.Path, name)) {
			return cmp.Or(err, error(core.NewMessage("worktree.unsaved", "File", core.Headline(name))))
		}
	}
	unmerged, err := runGit(ctx, host, w.Path, "rev-list", "--count", "HEAD", "--not", "--exclude="+w.Branch, "--branches")
	if err != nil || unmerged != "0" {
		return cmp.Or(err, error(core.NewMessage("worktree.unmerged", "Branch", w.Branch)))
	}
	return nil
}

// MainCheckout gives the repository that a worktree belongs to, unless that is bare and so has no files to work on.
func MainCheckout(root, repository string) string {
	if repository != "" && files.Exists(filepath.Join(repository, ".git")) {
		return repository
	}
	return root
}
