package git

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// Checkouts lists the repository's main folder and its worktrees. It leaves out those that are gone.
func (t Tree) Checkouts(ctx context.Context) (checkouts []core.Checkout, err error) {
	output, err := t.run(ctx, "worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(output, "\n") {
		if folder, found := strings.CutPrefix(line, "worktree "); found {
			checkouts = append(checkouts, core.Checkout{Folder: filepath.Clean(folder)})
		}
		if branch, found := strings.CutPrefix(line, "branch refs/heads/"); found && len(checkouts) > 0 {
			checkouts[len(checkouts)-1].Branch = branch
		}
	}
	return slices.DeleteFunc(checkouts, func(c core.Checkout) bool { return !files.Exists(c.Folder) }), err
}

// RecentBranches lists the local branches that have the latest commits.
func (t Tree) RecentBranches(ctx context.Context, most int) (branches []core.Branch, err error) {
	const format = "--format=%(refname:lstrip=2) %(committerdate:unix) %(subject)" // a name holds no space
	output, err := t.run(ctx, "for-each-ref", "--sort=-committerdate", "--count="+strconv.Itoa(most), format, "refs/heads")
	for line := range strings.Lines(output) {
		name, rest, _ := strings.Cut(line, " ")
		date, subject, _ := strings.Cut(rest, " ")
		seconds, _ := strconv.ParseInt(date, 10, 64)
		branches = append(branches, core.Branch{Name: name, Subject: core.FirstLine(subject), At: time.Unix(seconds, 0)})
	}
	return branches, err
}
