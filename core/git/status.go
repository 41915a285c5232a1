package git

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"skerry/core"
)

// git tries each name against each file of its index. Past this many, it is quicker to have it look at all files.
const fewNames = 150

// A Change is a file that differs from the last commit.
type Change struct {
	Path, From     string
	Kind           core.ChangeKind
	Untracked      bool
	Added, Removed int
}

// Status gives the changes, staged or not: those among some paths or, with none, all.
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
	return changes, nil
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
		if fields := strings.SplitN(rest[0], "\t", 3); len(fields) == 3 && fields[2] == "" && len(rest) > 2 {
			counts[rest[2]] = fields
			rest = rest[2:] // a rename
		} else if len(fields) == 3 {
			counts[fields[2]] = fields
		}
	}
	for i := range changes {
		if fields := counts[changes[i].Path]; fields != nil {
			changes[i].Added, _ = strconv.Atoi(fields[0])
			changes[i].Removed, _ = strconv.Atoi(fields[1])
		}
	}
	return err
}

// diff is not "git diff", which writes to the index. Before the first commit, it compares with nothing.
func (t Tree) diff(ctx context.Context, args ...string) (string, error) {
	base, err := t.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD^{tree}")
	if err != nil {
		base, err = t.run(ctx, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return "", err
		}
	}
	command := []string{"-c", "core.quotePath=false", "diff-index", "--find-renames", "--no-ext-diff", "--no-textconv"}
	return t.run(ctx, slices.Concat(command, []string{strings.TrimSpace(base)}, args)...)
}
