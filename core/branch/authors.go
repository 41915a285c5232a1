package branch

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/branch/hunks"
	"skerry/core/checkpoint"
)

// evidence is what is known of who has changed the files of a checkout.
type evidence struct {
	own    checkpoint.Record
	others []checkpoint.Record
	// earlier has the records of the sessions that had this one's worktree before it. Their work may be part of its task.
	earlier []checkpoint.Record
}

// gatherEvidence reads what the sessions in a checkout have done to some files.
func (b *Branches) gatherEvidence(ctx context.Context, c checkout, wanted map[string]bool) (e evidence, err error) {
	e.own, err = b.Checkpoints.RecordOf(ctx, c.session.ID, wanted, false)
	if err != nil || len(wanted) == 0 {
		return e, err
	}
	firstID := b.Worktrees.At(c.Folder).Session
	isShared := firstID == ""
	if isShared {
		doubtGuesses(e.own)
	}
	neighbours := map[string]core.Session{}
	for _, session := range b.Hub.Latest().Sessions {
		neighbours[session.ID] = session
	}
	if !isShared && firstID != c.session.ID {
		neighbours[firstID], _ = b.find(ctx, firstID) // it may have left the list, or have been erased
	}
	for _, other := range neighbours {
		if other.Root != c.session.Root || other.ID == c.session.ID {
			continue
		}
		record, _ := b.Checkpoints.RecordOf(ctx, other.ID, wanted, true) // without it, more is unsure
		if !isShared && other.StartedAt.Before(c.session.StartedAt) {
			e.earlier = append(e.earlier, record)
		} else {
			e.others = append(e.others, record)
		}
	}
	return e, nil
}

// doubtGuesses is for a checkout in which the user works too, and so may have saved a file while a command ran.
func doubtGuesses(own checkpoint.Record) {
	for _, steps := range own.Steps {
		for i, step := range steps {
			if step.Guessed && step.Doubt == "" {
				steps[i].Doubt = core.MaybeUser
			}
		}
	}
}

// outsideAuthor says who has changed a file at other times than the session's turns.
func (e evidence) outsideAuthor(path string) core.Author {
	hasChanged := func(record checkpoint.Record) bool { return len(record.Steps[path]) > 0 }
	if !e.own.Whole || slices.ContainsFunc(e.earlier, hasChanged) {
		return core.UnsureWho
	}
	return core.SomeoneElse
}

// doubtMoves finds the files that the session has made from another's uncommitted lines, as by moving their file.
func (e evidence) doubtMoves(root string, suspects []*changedFile) {
	headTexts := map[string]string{}
	for _, f := range suspects {
		headTexts[filepath.Join(root, f.name)] = f.headText
	}
	lifted := map[int]map[string]bool{} // the lines of others that went with a deleted file, by turn
	for path, steps := range e.own.Steps {
		for i, step := range steps {
			if step.After.Exists {
				continue
			}
			if lifted[step.Turn] == nil {
				lifted[step.Turn] = map[string]bool{}
			}
			for _, piece := range e.split(path, headTexts[path], step.Before.Content, steps[:i]) {
				for _, line := range piece.Lines {
					lifted[step.Turn][line] = lifted[step.Turn][line] || piece.Author != core.ThisSession
				}
			}
		}
	}
	for _, steps := range e.own.Steps {
		for i, step := range steps {
			isLifted := func(line string) bool { return lifted[step.Turn][line] }
			if !step.Before.Exists && slices.ContainsFunc(hunks.Lines(step.After.Content), isLifted) {
				steps[i].Doubt = core.MaybeUser
			}
		}
	}
}

// split divides the difference between two texts of a file among its authors.
func (e evidence) split(path, head, present string, stored []checkpoint.Step) []hunks.Piece {
	var steps []hunks.Step
	for _, step := range stored {
		steps = append(
			steps,
			hunks.Step{Before: step.Before.Content, After: step.After.Content, Author: e.authorOf(step, path)},
		)
	}
	claims := hunks.Claims{Own: claimedLines(path, e.own), Others: claimedLines(path, e.others...)}
	return hunks.Split(head, present, steps, e.outsideAuthor(path), claims)
}

func (e evidence) authorOf(step checkpoint.Step, path string) core.Author {
	switch {
	case step.Doubt == "" || step.Doubt == core.MovedIn:
		return core.ThisSession
	case step.Doubt == core.ChangedByGit:
		return core.SomeoneElse
	case step.Doubt == core.MaybeUser && len(e.own.Touched) > 0 && !e.own.Touched[path] && e.own.Edits[path] == nil:
		return core.SomeoneElse // the session's tools are reported, and none of them ran
	}
	return core.UnsureWho
}

// claimedLines gives the lines of a file that some sessions are known to have written or removed.
func claimedLines(path string, records ...checkpoint.Record) map[string]bool {
	claimed := map[string]bool{}
	for _, record := range records {
		lines := record.Edits[path]
		for _, step := range record.Steps[path] {
			if step.Doubt == "" {
				lines = slices.Concat(lines, strings.Split(core.CountedDiff(step.Before.Content, step.After.Content), "\n"))
			}
		}
		for _, line := range lines {
			claimed[strings.TrimSuffix(line, "\r")] = true
		}
	}
	return claimed
}

// authorOfWhole says who has made a change that cannot be divided.
func (e evidence) authorOfWhole(f *changedFile, path string) core.Author {
	steps := e.own.Steps[path]
	mayBeOwn := func(step checkpoint.Step) bool { return e.authorOf(step, path) != core.SomeoneElse }
	if len(steps) > 0 && !slices.ContainsFunc(steps, mayBeOwn) {
		return core.SomeoneElse
	}
	// The session's own steps have to lead from the last commit to the disk, without a gap.
	text := f.diskText
	exists := f.kind() != core.FileDeleted
	for _, step := range slices.Backward(steps) {
		follows := step.After.Known && step.After.Content == text && step.After.Exists == exists
		if !follows || e.authorOf(step, path) != core.ThisSession {
			break
		}
		text = step.Before.Content
		exists = step.Before.Exists
		if step.Before.Known && text == f.headText && exists == (f.head.mode != absentMode) {
			return core.ThisSession
		}
	}
	return core.UnsureWho
}
