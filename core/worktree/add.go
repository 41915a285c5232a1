// Package worktree adds and removes the git worktrees that launched sessions work in.
package worktree

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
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

// runGit runs git in a folder and returns its output.
// Git gets the user's whole environment, since a checkout can need their filters and keys.
func runGit(ctx context.Context, host adapter.Host, folder string, args ...string) (string, error) {
	program := shell.Find(host.Environ, "git")
	if program == "" {
		program = "git"
	}
	args = append([]string{"-C", folder}, args...)
	command := process.Command(ctx, program, args...)
	command.Env = shell.Without(host.Environ, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
	command.Env = append(command.Env, "GIT_TERMINAL_PROMPT=0")
	command.WaitDelay = time.Second
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint := core.Clip(strings.TrimSpace(string(exit.Stderr)), 500)
		if complaint == "" {
			complaint = err.Error()
		}
		err = errors.New(complaint)
	}
	if err != nil {
		return "", core.NewMessage("changes.gitFailed", "Cause", err)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// Add makes a worktree beside the repository that folder is in, on a new branch from the last commit.
// It also returns the worktree's counterpart of folder, or the worktree's top folder if it has none.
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
	slug := newSlug(name)
	w.Path = w.Repository + "-" + slug
	w.Branch = branchPrefix + slug
	if _, err := runGit(ctx, host, folder, "worktree", "add", "-b", w.Branch, w.Path, "HEAD"); err != nil {
		return w, "", err
	}
	below, _ := filepath.Rel(checkout, files.Resolve(folder))
	inside = filepath.Join(w.Path, below)
	if !filepath.IsLocal(below) || !files.Exists(inside) {
		return w, w.Path, nil
	}
	return w, inside, nil
}

// newSlug returns a name for a worktree's folder and branch, made from the first words of a session's name.
// It has a random end: if a name were used again, a resumed session could find another session in its folder.
func newSlug(name string) string {
	words := slugWord.FindAllString(strings.ToLower(name), slugWords)
	slug := strings.Join(words, "-")
	if slug == "" {
		slug = "work"
	}
	return slug[:min(len(slug), maxSlug)] + "-" + core.NewID()[:4]
}

// Restore makes a removed worktree again, so that its conversation can go on there.
func Restore(ctx context.Context, host adapter.Host, w core.Worktree) error {
	_, _ = runGit(ctx, host, w.Repository, "worktree", "remove", w.Path) // Git may still list the worktree.
	args := []string{"worktree", "add", w.Path, w.Branch}
	if _, err := runGit(ctx, host, w.Repository, "show-ref", "--verify", "refs/heads/"+w.Branch); err != nil {
		// The branch is gone too.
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

// reasonToKeep returns why a worktree must not be removed, or nil.
func reasonToKeep(ctx context.Context, host adapter.Host, w core.Worktree, sessions []core.Session) error {
	for _, session := range sessions {
		if session.Live() && files.Within(files.Resolve(session.Cwd), w.Path) {
			return core.NewMessage("worktree.inUse")
		}
	}
	if branch, _ := runGit(ctx, host, w.Path, "symbolic-ref", "HEAD"); branch != "refs/heads/"+w.Branch {
		return core.NewMessage("worktree.otherBranch", "Branch", w.Branch)
	}
	if err := checkAllSaved(ctx, host, w); err != nil {
		return err
	}
	// This counts the commits that are on no other branch.
	args := []string{"rev-list", "--count", "HEAD", "--not", "--exclude=" + w.Branch, "--branches"}
	unmerged, err := runGit(ctx, host, w.Path, args...)
	if err != nil {
		return err
	}
	if unmerged != "0" {
		return core.NewMessage("worktree.unmerged", "Branch", w.Branch)
	}
	return nil
}

// checkAllSaved returns an error that names a file of the worktree whose content may be in no commit, or nil.
func checkAllSaved(ctx context.Context, host adapter.Host, w core.Worktree) error {
	// Git itself would remove ignored files, such as .env, so the status has to include them.
	args := []string{"status", "--porcelain", "--untracked-files=normal", "--ignored", "--ignore-submodules=none"}
	status, err := runGit(ctx, host, w.Path, args...)
	if err != nil {
		return err
	}
	if status != "" {
		const codeWidth = len("?? ")
		names := status[min(len(status), codeWidth):]
		return core.NewMessage("worktree.unsaved", "File", core.FirstLine(names))
	}
	// The status leaves out files that git has been told to take for unchanged. Their tag in this list is not H.
	listed, err := runGit(ctx, host, w.Path, "ls-files", "-v", "-z")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(listed, "\x00") {
		tag, name, _ := strings.Cut(entry, " ")
		if tag != "H" && name != "" && files.Exists(filepath.Join(w.Path, name)) {
			return core.NewMessage("worktree.unsaved", "File", core.FirstLine(name))
		}
	}
	return nil
}

// MainCheckout returns the repository that the checkout at root belongs to.
// It returns root if there is none, or if the repository is bare and so has no files to work on.
func MainCheckout(root, repository string) string {
	if repository != "" && files.Exists(filepath.Join(repository, ".git")) {
		return repository
	}
	return root
}
