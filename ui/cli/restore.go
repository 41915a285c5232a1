package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"skerry/core"
	"skerry/platform/files"
	"skerry/ui/present"
)

// maxNamed is how many files one line names.
const maxNamed = 8

type restoreCommand struct {
	sessionArg
	File   []fileName `arg:"" optional:""`
	Turn   int        `placeholder:"N" xor:"scope"`
	Last   bool       `xor:"scope"`
	Undo   bool       `xor:"scope"`
	Finish bool       `xor:"scope"`
	Close  bool       `xor:"changing"`
	Force  bool
	DryRun bool `xor:"changing"`
}

// A fileName keeps the bytes that it was given. In a plain string, the parser replaces invalid UTF-8.
type fileName string

// Decode implements [kong.MapperValue].
func (f *fileName) Decode(ctx *kong.DecodeContext) error {
	token, err := ctx.Scan.PopValue("file")
	*f = fileName(fmt.Sprint(token.Value))
	return err
}

func (c restoreCommand) Run(r *run) error {
	selects := len(c.File) > 0 || c.Turn != 0 || c.Last || c.Undo || c.Finish
	if !selects && !c.Close {
		return core.NewMessage("restore.what")
	}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		if c.Close {
			if err := sendAction(ctx, client, core.CloseTurn{Session: c.Session}); err != nil || !selects {
				return err
			}
		}
		scope, set, err := c.find(ctx, client)
		if errors.Is(err, core.ErrTurnOpen) {
			return core.NewMessage("restore.howToClose", "Cause", err)
		}
		if err != nil {
			return err
		}
		chosen, err := c.choose(set)
		if err != nil {
			return err
		}
		hasMoved := func(f core.ChangedFile) bool { return f.Doubt == core.GitMoved }
		if !c.Force && slices.ContainsFunc(chosen, hasMoved) {
			return core.NewMessage("restore.stopped", "Cause", set.Moved)
		}
		return c.restore(ctx, r, client, scope, set, chosen)
	})
}

// find returns the changes that the flags select, or an error if they cannot be restored.
func (c restoreCommand) find(ctx context.Context, client core.Client) (core.Scope, core.ChangeSet, error) {
	scope := core.Scope{Session: c.Session, Turn: c.Turn, Rest: c.Finish}
	set, err := restorableChanges(ctx, client, scope)
	if err != nil {
		return scope, set, err
	}
	if !c.Last && !c.Undo {
		return scope, set, nil
	}

	// --last takes the agent's latest turn that changed something, and --undo takes the latest restore.
	turns := slices.DeleteFunc(slices.Clone(set.Turns), func(t core.Turn) bool {
		return t.Restore != c.Undo || t.ChangedNothing()
	})
	if c.Last && set.Missed {
		return scope, set, c.withEarlier(ctx, client, core.NewMessage("changes.missed"), turns)
	}
	if len(turns) == 0 {
		return scope, set, core.NewMessage("restore.nothing")
	}
	last := turns[len(turns)-1]
	earlier := turns[:len(turns)-1]
	if last.Unrecorded() || (last.Files == 0 && !last.Uncovered) {
		return scope, set, c.withEarlier(ctx, client, last.Gap(), earlier)
	}
	scope.Turn = last.Number
	set, err = restorableChanges(ctx, client, scope)
	if err != nil {
		return scope, set, err
	}
	if refusal := whyNothingToUndo(last, set); refusal != nil {
		return scope, set, c.withEarlier(ctx, client, refusal, earlier)
	}
	return scope, set, nil
}

// restorableChanges returns the changes in a scope. Anything that stands in the way of restoring them is an error.
func restorableChanges(ctx context.Context, client core.Client, scope core.Scope) (core.ChangeSet, error) {
	set, err := core.Ask(ctx, client, core.ChangedFiles{Scope: scope})
	if err == nil && set.Obstacle != nil {
		return set, set.Obstacle
	}
	return set, err
}

// whyNothingToUndo says why restoring a turn's changes would do nothing, or returns nil.
func whyNothingToUndo(turn core.Turn, set core.ChangeSet) error {
	switch {
	case len(set.Files) == 0 && turn.Uncovered:
		return errors.New(strings.Join(present.Unrestored(set), "\n"))
	case len(set.Files) == 0:
		return core.NewMessage("restore.nothing")
	case set.Moved == nil && isUndone(set) && set.Files[0].Restored:
		return core.NewMessage("restore.undone", "N", turn.Number)
	}
	return nil
}

// isUndone reports whether every file has been restored, apart from those that only followed git's HEAD.
func isUndone(set core.ChangeSet) bool {
	return !slices.ContainsFunc(set.Files, func(f core.ChangedFile) bool {
		return !f.Restored && f.Doubt != core.ChangedByGit
	})
}

// withEarlier adds a hint to a refusal. The hint names the latest of the turns that can still be undone, if any can.
func (c restoreCommand) withEarlier(ctx context.Context, client core.Client, refusal error, turns []core.Turn) error {
	for _, turn := range slices.Backward(turns) {
		set, err := restorableChanges(ctx, client, core.Scope{Session: c.Session, Turn: turn.Number})
		if err == nil && !isUndone(set) {
			return core.NewMessage("restore.earlier",
				"Cause", refusal, "Turn", present.Turn(turn), "Session", present.SafeLine(c.Session), "N", turn.Number)
		}
	}
	return refusal
}

// choose returns the files that the arguments name, or all files if there are no arguments.
func (c restoreCommand) choose(set core.ChangeSet) ([]core.ChangedFile, error) {
	if len(c.File) == 0 {
		return set.Files, nil
	}
	var chosen []core.ChangedFile
	for _, name := range c.File {
		at := indexOfFile(set, string(name))
		if at < 0 {
			gaps := ""
			for _, gap := range messageTexts(set.Gaps...) {
				gaps += "\n" + gap
			}
			return nil, core.NewMessage("restore.notChanged", "File", string(name), "Gaps", gaps)
		}
		chosen = append(chosen, set.Files[at])
	}
	return chosen, nil
}

// indexOfFile finds a file by its path from the current folder, or else by its name as it is listed.
// It returns -1 if the set has no such file.
func indexOfFile(set core.ChangeSet, name string) int {
	absolute, _ := filepath.Abs(name)
	fromHere := filepath.Join(files.Resolve(filepath.Dir(absolute)), filepath.Base(absolute))
	if at := slices.IndexFunc(set.Files, func(f core.ChangedFile) bool { return f.Is(fromHere) }); at >= 0 {
		return at
	}
	fromRoot := filepath.Clean(files.Under(set.Root, name))
	return slices.IndexFunc(set.Files, func(f core.ChangedFile) bool {
		asListed := name != "" && (f.Path == name || f.From == name)
		return f.Is(fromRoot) || asListed
	})
}

// partition returns the ids of the files to restore, and the reasons why the others are left out.
func (c restoreCommand) partition(chosen []core.ChangedFile) (wanted map[string]bool, leftOut []error) {
	wanted = map[string]bool{}
	var followed []string
	for _, f := range chosen {
		switch {
		case f.Restored:
		case f.Doubt == core.ChangedByGit && len(c.File) == 0: // even --force takes these only by name
			followed = append(followed, present.FileName(f))
		case f.Obstacle != nil:
			leftOut = append(leftOut, core.NewMessage("restore.failed", "File", present.FileName(f), "Cause", f.Obstacle))
		case f.Doubt != "" && !c.Force:
			why := core.NewMessage("restore.leftOut", "File", present.FileName(f), "Cause", present.FileCaution(f))
			leftOut = append(leftOut, why)
		default:
			wanted[f.ID] = true
		}
	}
	if len(followed) > 0 {
		names := strings.Join(followed[:min(len(followed), maxNamed)], ", ")
		if len(followed) > maxNamed {
			names = core.NewMessage("gap.more", "Files", names, "N", len(followed)-maxNamed).Error()
		}
		leftOut = append(leftOut, core.NewMessage("restore.followed", "Files", names))
	}
	return wanted, leftOut
}

// restore restores the chosen files, and prints what was done. It fails if any of them had to be left out.
func (c restoreCommand) restore(
	ctx context.Context, r *run, client core.Client, scope core.Scope, set core.ChangeSet, chosen []core.ChangedFile,
) error {
	wanted, leftOut := c.partition(chosen)
	isWanted := func(f core.ChangedFile) bool { return wanted[f.ID] }
	if len(wanted) > 0 && !c.DryRun {
		if err := sendAction(ctx, client, core.NewRestore(scope, set.Files, isWanted)); err != nil {
			return err
		}
	}
	for _, f := range set.Files {
		if isWanted(f) {
			fmt.Fprintln(r.out, present.Undoing(f)+"  "+present.UndoneName(f))
		}
	}
	for _, why := range leftOut {
		printError(why)
	}
	if len(c.File) == 0 {
		for _, note := range present.Unrestored(set) {
			fmt.Fprintln(r.out, note)
		}
	}
	if len(wanted) > 0 && !c.DryRun {
		r.say("restore.done", "Count", len(wanted), "Session", present.SafeLine(c.Session))
	}
	isUncovered := func(t core.Turn) bool { return t.Number == scope.Turn && t.Uncovered }
	leavesUncovered := len(c.File) == 0 && slices.ContainsFunc(set.Turns, isUncovered)
	incomplete := len(leftOut) > 0 || leavesUncovered
	switch {
	case incomplete && !c.DryRun:
		return errReported
	case len(wanted)+len(leftOut) > 0:
		return nil
	case set.Moved != nil:
		return set.Moved
	default:
		return core.NewMessage("restore.nothing")
	}
}
