package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// mostSearched bounds how many of the base's commits are looked at for a squash or a rebase of a branch.
const mostSearched = "40"

// A Base is what a branch is compared with and merged into.
type Base struct {
	// Name is as the user knows it.
	Name string
	// Branch is its name as a local branch, which need not exist. It is empty for a tag or a commit.
	Branch string
	// Tips are its commits here and on the remote, as far as they exist.
	Tips []string
}

// DefaultBase returns the name of the repository's main line, or "".
func (u User) DefaultBase(ctx context.Context) string {
	remote := u.Value(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	for _, name := range []string{strings.TrimPrefix(remote, "refs/remotes/origin/"), "main", "master"} {
		if name != "" && u.HasRef(ctx, "refs/heads/"+name) {
			return name
		}
	}
	return strings.TrimPrefix(remote, "refs/remotes/")
}

// BaseNamed looks up a branch, a remote branch, a tag or a commit.
func (u User) BaseNamed(ctx context.Context, name string) Base {
	base := Base{Name: name}
	local := u.CommitOf(ctx, "refs/heads/"+name)
	remote := u.CommitOf(ctx, "refs/remotes/origin/"+name)
	switch {
	case local != "":
		base.Branch = name
		remote = cmp.Or(u.CommitOf(ctx, name+"@{upstream}"), remote)
	case remote != "":
		base.Branch = name
	case u.HasRef(ctx, "refs/remotes/"+name):
		_, base.Branch, _ = strings.Cut(name, "/")
		local = u.CommitOf(ctx, "refs/heads/"+base.Branch)
		remote = u.CommitOf(ctx, "refs/remotes/"+name)
	default:
		local = u.CommitOf(ctx, name)
	}
	base.Tips = slices.Compact(slices.DeleteFunc([]string{local, remote}, func(tip string) bool { return tip == "" }))
	return base
}

// Against returns the commits that a branch is to be compared with. On the base itself, that is the remote's.
func (b Base) Against(branch string) []string {
	if branch != "" && branch == b.Branch && len(b.Tips) > 1 {
		return b.Tips[1:]
	}
	return b.Tips
}

// ForkPoint returns the latest commit that HEAD shares with some commits, or "".
func (u User) ForkPoint(ctx context.Context, tips []string) string {
	return u.Value(ctx, slices.Concat([]string{"merge-base", "HEAD"}, tips)...)
}

// IsAncestor reports whether one commit is another, or is in its history.
func (u User) IsAncestor(ctx context.Context, earlier, later string) bool {
	return u.Succeeds(ctx, "merge-base", "--is-ancestor", earlier, later)
}

// IsMerged reports whether one of some commits has all the work of HEAD, by a merge, a squash or a rebase.
func (u User) IsMerged(ctx context.Context, tips []string) (merged bool) {
	_ = u.Scratch(ctx, func(scratch User) error { // what cannot be looked at counts as not merged
		merged = slices.ContainsFunc(tips, func(tip string) bool { return scratch.isMergedInto(ctx, tip) })
		return nil
	})
	return merged
}

// isMergedInto looks for a commit of the base to which merging HEAD would add nothing.
func (u User) isMergedInto(ctx context.Context, tip string) bool {
	fork := u.ForkPoint(ctx, []string{tip})
	if fork == "" || fork == u.CommitOf(ctx, "HEAD") {
		return fork != ""
	}
	changed, _ := u.Records(ctx, "diff-tree", "-r", "--name-only", "-z", fork, "HEAD")
	if len(changed) == 0 || fork == tip { // commits that cancel each other out are still nowhere else
		return false
	}
	list := []string{"--literal-pathspecs", "rev-list", "--max-count=" + mostSearched, fork + ".." + tip, "--"}
	candidates := strings.Fields(u.Value(ctx, append(list, changed[:countFitting(changed)]...)...))
	return slices.ContainsFunc(candidates, func(commit string) bool {
		tree, _, _ := u.MergeTree(ctx, commit, "HEAD")
		return tree != "" && tree == u.Value(ctx, "rev-parse", commit+"^{tree}")
	})
}

// RemoteOf returns the remote that a branch is pushed to, or "".
func (u User) RemoteOf(ctx context.Context, branch string) string {
	remotes := strings.Fields(u.Value(ctx, "remote"))
	own := "branch." + branch
	for _, key := range []string{own + ".pushRemote", "remote.pushDefault", own + ".remote"} {
		if name := u.Value(ctx, "config", "--get", key); slices.Contains(remotes, name) {
			return name
		}
	}
	switch {
	case slices.Contains(remotes, "origin"):
		return "origin"
	case len(remotes) == 1:
		return remotes[0]
	}
	return ""
}
