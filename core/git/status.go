package git

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"skerry/core"
)

// fewNames is the most names to pass to a diff. git tries each name against each file of its index, so with more
// names it is quicker to have it look at all files.
const fewNames = 150

// A Change is a file that differs from the last commit.
type Change struct {
	Path, From     string
	Kind           core.ChangeKind
	Untracked      bool
	Added, Removed int
}

// Status returns the changes, staged or not, among some paths or, if none is given, in the whole tree.
func (t Tree) Status(ctx context.Context, paths ...string) ([]Change, error) {
	args := []string{"status", "--porcelain=v1", "-z", "--untracked-files=all", "--renames", "--"}
	output, err := t.run(ctx, append(args, paths...)...)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for rest := records(output); len(rest) > 0 && len(rest[0]) > 3; rest = rest[1:] {
		code := rest[0][:2]
		change := Change{Path: rest[0][3:], Kind: core.FileEdited, Untracked: code == "??"}
		switch {
		case strings.ContainsAny(code, "RC") && len(rest) > 1:
			change.Kind = core.FileRenamed
			change.From = rest[1]
			rest = rest[1:]
		case strings.Contains(code, "D"):
			change.Kind = core.FileDeleted
		case strings.ContainsAny(code, "A?"):
			change.Kind = core.FileCreated
		}
		changes = append(changes, change)
	}
	if t.Base != "" {
		return t.sinceBase(ctx, changes, paths)
	}
	return changes, nil
}

// sinceBase turns the changes since the last commit into those since the base.
func (t Tree) sinceBase(ctx context.Context, uncommitted []Change, paths []string) (changes []Change, _ error) {
	committed, err := t.run(ctx, "diff-tree", "-r", "-z", "--name-only", t.Base, "HEAD")
	if err != nil {
		return nil, err
	}
	// Without a fresh index, git also lists the files that have merely been touched.
	differs := map[string]bool{}
	for _, name := range records(committed) {
		differs[name] = true
	}
	for _, change := range uncommitted {
		differs[change.Path] = true
		differs[change.From] = true
		if change.Untracked {
			changes = append(changes, change)
		}
	}
	kinds := map[byte]core.ChangeKind{'A': core.FileCreated, 'D': core.FileDeleted, 'R': core.FileRenamed}
	output, err := t.diff(ctx, append([]string{"--name-status", "-z", "--"}, paths...)...)
	for rest := records(output); len(rest) > 1; rest = rest[2:] {
		change := Change{Path: rest[1], Kind: cmp.Or(kinds[rest[0][0]], core.FileEdited)}
		if change.Kind == core.FileRenamed && len(rest) > 2 {
			change.From = rest[1]
			change.Path = rest[2]
			rest = rest[1:]
		}
		if differs[change.Path] {
			changes = append(changes, change)
		}
	}
	return changes, err
}

// Count fills in how many lines each tracked file has gained and lost.
func (t Tree) Count(ctx context.Context, changes []Change) error {
	var names []string
	for _, change := range changes {
		if !change.Untracked {
			names = append(names, change.Names()...)
		}
	}
	if len(names) == 0 {
		return nil
	}
	if len(names) > fewNames || countFitting(names) < len(names) {
		names = nil
	}
	output, err := t.diff(ctx, append([]string{"--numstat", "-z", "--"}, names...)...)
	counts := map[string][]string{}
	for rest := records(output); len(rest) > 0; rest = rest[1:] {
		fields := strings.SplitN(rest[0], "\t", 3) // added, removed and path
		if len(fields) != 3 {
			continue
		}
		path := fields[2]
		if path == "" && len(rest) > 2 { // a rename, whose old and new paths are the next two records
			path = rest[2]
			rest = rest[2:]
		}
		counts[path] = fields
	}
	for i := range changes {
		if fields := counts[changes[i].Path]; fields != nil {
			changes[i].Added, _ = strconv.Atoi(fields[0])
			changes[i].Removed, _ = strconv.Atoi(fields[1])
		}
	}
	return err
}

// diff compares the working tree with the base, with HEAD or, before the first commit, with the empty tree.
// It avoids "git diff", which writes to the index.
func (t Tree) diff(ctx context.Context, args ...string) (string, error) {
	base, err := t.run(ctx, "rev-parse", "--quiet", "--verify", cmp.Or(t.Base, "HEAD")+"^{tree}")
	if err != nil {
		base, err = t.run(ctx, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return "", err
		}
	}
	command := []string{"-c", "core.quotePath=false", "diff-index", "--find-renames", "--no-ext-diff", "--no-textconv"}
	return t.run(ctx, slices.Concat(command, []string{strings.TrimSpace(base)}, args)...)
}
