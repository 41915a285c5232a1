package cli

import (
	"cmp"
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
	Turn   int        `                   placeholder:"N" xor:"scope"`
	Last   bool       `                                   xor:"scope"`
	Undo   bool       `                                   xor:"scope"`
	Finish bool       `                                   xor:"scope"`
	Close  bool       `                                   xor:"changing"`
	Force  bool
	DryRun bool `                                   xor:"changing"`
}

// A fileName keeps the bytes that it was given. The parser would replace those that are not UTF-8.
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

// find gives the set that the options stand for, if it can be restored.
func (c restoreCommand) find(ctx context.Context, client core.Client) (core.Scope, core.ChangeSet, error) {
	scope := core.Scope{Session: c.Session, Turn: c.Turn, Rest: c.Finish}
	set, err := core.Ask(ctx, client, core.Changed{Scope: scope})
	if err == nil && set.Obstacle != nil {
		err = set.Obstacle
	}
	if err != nil || !c.Last && !c.Undo {
		return scope, set, err
	}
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
	if last.Unrecorded() || last.Files == 0 && !last.Uncovered {
		return scope, set, c.withEarlier(ctx, client, last.Gap(), earlier)
	}
	scope.Turn = last.Number
	set, err = core.Ask(ctx, client, core.Changed{Scope: scope})
	switch {
	case err != nil:
	case set.Obstacle != nil:
		err = set.Obstacle
	case len(set.Files) == 0 && last.Uncovered:
		err = c.withEarlier(ctx, client, errors.New(strings.Join(present.Unrestored(set), "\n")), earlier)
	case len(set.Files) == 0:
		err = c.withEarlier(ctx, client, core.NewMessage("restore.nothing"), earlier)
	case set.Moved == nil && isUndone(set) && set.Files[0].Restored:
		err = c.withEarlier(ctx, client, core.NewMessage("restore.undone", "N", last.Number), earlier)
	}
	return scope, set, err
}

func isUndone(set core.ChangeSet) bool {
	return !slices.ContainsFunc(set.Files, func(f core.ChangedFile) bool {
		return !f.Restored && f.Doubt != core.FollowedHead
	})
}

// withEarlier adds to a refusal the latest of some turns that is still to be undone, if there is one.
func (c restoreCommand) withEarlier(ctx context.Context, client core.Client, refusal error, turns []core.Turn) error {
	for _, turn := range slices.Backward(turns) {
		set, err := core.Ask(ctx, client, core.Changed{Scope: core.Scope{Session: c.Session, Turn: turn.Number}})
		if err == nil && set.Obstacle == nil && !isUndone(set) {
			return core.NewMessage("restore.earlier",
				"Cause", refusal, "Turn", present.Turn(turn), "Session", present.SafeLine(c.Session), "N", turn.Number)
		}
	}
	return refusal
}

// choose takes a name as it is listed, or as a path from the present folder.
func (c restoreCommand) choose(set core.ChangeSet) ([]core.ChangedFile, error) {
	if len(c.File) == 0 {
		return set.Files, nil
	}
	var chosen []core.ChangedFile
	for _, given := range c.File {
		name := string(given)
		here, _ := filepath.Abs(name)
		here = filepath.Join(files.Resolve(filepath.Dir(here)), filepath.Base(here))
		inProject := filepath.Clean(files.Under(set.Root, name))
		at := slices.IndexFunc(set.Files, func(f core.ChangedFile) bool { return f.Is(here) })
		if at < 0 {
			at = slices.IndexFunc(set.Files, func(f core.ChangedFile) bool {
				return f.Is(inProject) || name != "" && (f.Path == name || f.From == name)
			})
		}
		if at < 0 {
			return nil, core.NewMessage("restore.notChanged", "File", name, "Gaps", strings.Join(messageTexts(set.Gaps...), "\n"))
		}
		chosen = append(chosen, set.Files[at])
	}
	return chosen, nil
}

// partition gives the files to restore, and why the others are left out.
func (c restoreCommand) partition(chosen []core.ChangedFile) (wanted map[string]bool, leftOut []error) {
	wanted = map[string]bool{}
	var followed []string
	for _, f := range chosen {
		switch {
		case f.Restored:
		case f.Doubt == core.FollowedHead && len(c.File) == 0: // even --force takes these only by name
			followed = append(followed, present.FileName(f))
		case f.Obstacle != nil:
			leftOut = append(leftOut, core.NewMessage("restore.failed", "File", present.FileName(f), "Cause", f.Obstacle))
		case f.Doubt != "" && !c.Force:
			leftOut = append(
				leftOut,
				core.NewMessage("restore.leftOut", "File", present.FileName(f), "Cause", present.FileCaution(f)),
			)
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
	leavesUncovered := func(t core.Turn) bool { return t.Number == scope.Turn && t.Uncovered && len(c.File) == 0 }
	switch {
	case (len(leftOut) > 0 || slices.ContainsFunc(set.Turns, leavesUncovered)) && !c.DryRun:
		return errReported
	case len(wanted)+len(leftOut) == 0:
		return cmp.Or(set.Moved, core.NewMessage("restore.nothing"))
	}
	return nil
}
