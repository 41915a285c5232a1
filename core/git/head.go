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

// maxSteps is how far back the reflog is read.
const maxSteps = 1000

// A Head is where a checkout stands. A folder outside git has the zero Head.
type Head struct {
	Branch string `json:"branch,omitempty"` // empty when HEAD is detached
	Commit string `json:"commit,omitempty"` // empty before the first commit
	Step   string `json:"step,omitempty"`   // the latest entry of HEAD's reflog
	Stash  string `json:"stash,omitempty"`  // the latest stash's commit
	// Merging is the commit of a merge that has been begun and not committed.
	Merging string `json:"merging,omitempty"`
}

// Head reads where the checkout stands. git fails for each part that does not exist, and that part stays empty.
func (t Tree) Head(ctx context.Context) Head {
	line := func(args ...string) string {
		output, _ := t.run(ctx, args...)
		return strings.TrimSpace(output)
	}
	head := Head{
		Branch: strings.TrimPrefix(line("symbolic-ref", "--quiet", "HEAD"), "refs/heads/"),
		Commit: line("rev-parse", "--quiet", "--verify", "HEAD"),
		Stash:  line("rev-parse", "--quiet", "--verify", "refs/stash"),
	}
	head.Merging = firstLine(filepath.Join(t.gitFolder(), "MERGE_HEAD"))
	if latest := t.reflog(ctx, "HEAD", 1); len(latest) > 0 {
		head.Step = latest[0].id
	}
	return head
}

// HeadFiles returns files of which at least one changes whenever the Head does.
// Looking at them is quicker than asking git.
func (t Tree) HeadFiles(branch string) []string {
	own := t.gitFolder()
	common := files.Under(own, firstLine(filepath.Join(own, "commondir")))
	return []string{
		filepath.Join(own, "HEAD"),
		filepath.Join(own, "logs/HEAD"),
		filepath.Join(own, "reftable/tables.list"),
		filepath.Join(own, "MERGE_HEAD"),
		filepath.Join(common, "refs/heads", branch),
		filepath.Join(common, "refs/stash"),
		filepath.Join(common, "packed-refs"),
		filepath.Join(common, "reftable/tables.list"),
	}
}

func (t Tree) gitFolder() string {
	folder := filepath.Join(t.Root, ".git")
	if linked, ok := strings.CutPrefix(firstLine(folder), "gitdir: "); ok {
		return files.Under(t.Root, linked)
	}
	return folder
}

// A step is an entry of a reflog.
type step struct {
	id, commit, title string
	message           string // such as "commit (amend): Title" or "pull --rebase (finish): returning to main"
	at                time.Time
}

func (s step) command() string {
	command, _, _ := strings.Cut(s.message, " ")
	return strings.TrimSuffix(command, ":")
}

// isWork reports whether the step made a commit of work done in this checkout.
func (s step) isWork() bool {
	if strings.HasPrefix(s.message, "commit (merge)") {
		return false
	}
	return slices.Contains([]string{"commit", "revert", "cherry-pick", "am"}, s.command())
}

// reflog returns a ref's latest steps, newest first, or none if it has no reflog.
func (t Tree) reflog(ctx context.Context, ref string, most int) (steps []step) {
	output, _ := t.run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--max-count="+strconv.Itoa(most), "-z",
		"--date=unix", "--format=%H%n%gd%n%gs%n%s", ref, "--")
	for _, record := range records(output) {
		fields := strings.SplitN(record, "\n", 4)
		if len(fields) < 4 {
			continue
		}
		_, date, _ := strings.Cut(strings.TrimSuffix(fields[1], "}"), "@{")
		seconds, _ := strconv.ParseInt(date, 10, 64)
		s := step{commit: fields[0], message: fields[2], title: fields[3], at: time.Unix(seconds, 0)}
		s.id = core.Digest(s.commit, date, s.message)[:16]
		steps = append(steps, s)
	}
	return steps
}

// A Move takes HEAD to work that was done elsewhere, as a pull, a switch, a rebase and a reset do.
type Move struct {
	From, To string // commits
	Command  string // the git command, or empty if there is no reflog to tell
}

// Between tells how HEAD came from one place to another: by which moves, and with which new commits.
// A commit is given as its short name and its title.
func (t Tree) Between(ctx context.Context, from, to Head) (moves []Move, commits []string) {
	if from.Step == to.Step && from.Commit == to.Commit {
		return nil, nil
	}
	steps := t.reflog(ctx, "HEAD", maxSteps)
	if known := slices.IndexFunc(steps, func(s step) bool { return s.id == from.Step }); known >= 0 {
		steps = steps[:known]
	} else if from.Commit != "" && from.Step != "" {
		steps = nil // the reflog has been cut short
	}
	at := from.Commit
	moving := false // the previous step was part of a move
	for _, s := range slices.Backward(steps) {
		switch {
		case s.isWork():
			commits = append(commits, s.commit[:shortCommit]+" "+s.title)
		case moving:
			moves[len(moves)-1].To = s.commit
			moves[len(moves)-1].Command = s.command()
		default:
			moves = append(moves, Move{From: at, To: s.commit, Command: s.command()})
		}
		at = s.commit
		moving = !s.isWork()
	}
	if at != to.Commit {
		moves = append(moves, Move{From: at, To: to.Commit})
	}
	return slices.DeleteFunc(moves, func(m Move) bool { return m.From == m.To }), commits
}

// Merged returns the move that a merge has made in the files, if it was begun between two Heads and not committed.
func (t Tree) Merged(ctx context.Context, from, to Head) []Move {
	if to.Merging == "" || to.Merging == from.Merging {
		return nil
	}
	base, _ := t.run(ctx, "merge-base", to.Commit, to.Merging) // fails if the two share no history
	return []Move{{From: strings.TrimSpace(base), To: to.Merging, Command: "merge"}}
}

// HasCommitHook reports whether a commit runs a program of the project's first, such as a formatter.
func (t Tree) HasCommitHook(ctx context.Context) bool {
	path, err := t.run(ctx, "rev-parse", "--git-path", "hooks/pre-commit")
	return err == nil && files.Exists(files.Under(t.Root, strings.TrimSpace(path)))
}

// StashedSince reports whether a stash that still exists was made on the branch of then, after the time since.
func (t Tree) StashedSince(ctx context.Context, then Head, since time.Time) bool {
	branch := then.Branch
	if branch == "" {
		branch = "(no branch)"
	}
	for _, s := range t.reflog(ctx, "refs/stash", maxSteps) {
		if s.commit == then.Stash || s.at.Before(since.Truncate(time.Second)) {
			break
		}
		// All worktrees share one list of stashes.
		if strings.HasPrefix(s.message, "WIP on "+branch+":") || strings.HasPrefix(s.message, "On "+branch+":") {
			return true
		}
	}
	return false
}
