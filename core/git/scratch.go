package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"skerry/core"
)

// ownIdentity signs the commits that only hold a state of the files, and are on no branch.
var ownIdentity = []string{
	"GIT_AUTHOR_NAME=Skerry", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=Skerry", "GIT_COMMITTER_EMAIL=",
}

// Path returns the full path of a file in git's own folder.
func (u User) Path(ctx context.Context, name string) (string, error) {
	return u.Git(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}

// Scratch calls work with a user whose new objects go to a temporary folder, so that the repository stays untouched.
func (u User) Scratch(ctx context.Context, work func(User) error) error {
	objects, err := u.Path(ctx, "objects")
	if err != nil {
		return err
	}
	return inTemporaryFolder(func(folder string) error {
		return work(u.With("GIT_OBJECT_DIRECTORY="+folder, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(objects)))
	})
}

// OwnIndex calls work with a user who has a copy of the index, and with a temporary folder.
func (u User) OwnIndex(ctx context.Context, work func(own User, folder string) error) error {
	index, err := u.Path(ctx, "index")
	if err != nil {
		return err
	}
	return inTemporaryFolder(func(folder string) error {
		own := filepath.Join(folder, "index")
		if err := copyIndex(index, own); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return work(u.With("GIT_INDEX_FILE="+own), folder)
	})
}

// copyIndex keeps the file's time, by which git knows which of the entries it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func inTemporaryFolder(work func(folder string) error) error {
	folder, err := os.MkdirTemp("", "skerry-git-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return work(folder)
}

// Snapshot makes a commit on top of HEAD with all files as they are, apart from the ignored ones. It moves no branch.
func (u User) Snapshot(ctx context.Context) (commit string, err error) {
	err = u.OwnIndex(ctx, func(own User, _ string) error {
		if _, err := own.Git(ctx, "-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "add", "--all"); err != nil {
			return err
		}
		tree, err := own.Git(ctx, "write-tree")
		if err != nil {
			return err
		}
		commit, err = own.With(ownIdentity...).Git(ctx, "commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "Snapshot", tree)
		return err
	})
	return commit, err
}

// Joined returns a commit that has the files of the first of some commits, and all of them as its ancestors.
func (u User) Joined(ctx context.Context, commits []string) (string, error) {
	if len(commits) == 1 {
		return commits[0], nil
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Joined", commits[0] + "^{tree}"}
	for _, commit := range commits {
		args = append(args, "-p", commit)
	}
	return u.With(ownIdentity...).Git(ctx, args...)
}

// MergeTree merges two commits without touching any checkout. It returns the merged tree, or else the files that
// conflict.
func (u User) MergeTree(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	output, err := u.Records(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	switch {
	case err == nil && len(output) > 0:
		return output[0], nil, nil
	case len(output) > 1:
		return "", output[1:], nil
	case err != nil && strings.Contains(err.Error(), "merge-tree <base-tree>"):
		return "", nil, core.NewMessage("git.tooOld")
	}
	return "", nil, err
}
