package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/files"
	"skerry/ui/plain"
	"skerry/ui/words"
)

type changesCommand struct {
	sessionArg
	jsonFlag
	Turn int  `placeholder:"N" xor:"scope"`
	Git  bool `xor:"scope"`
	Diff bool
}

type (
	changesReport struct {
		Root     string       `json:"root"`
		Turns    []core.Turn  `json:"turns"`
		Files    []fileReport `json:"files"`
		Obstacle string       `json:"obstacle,omitempty"`
		Gaps     []string     `json:"gaps"`
	}
	fileReport struct {
		core.ChangedFile
		Obstacle string   `json:"obstacle,omitempty"`
		Diff     string   `json:"diff,omitempty"`
		Remarks  []string `json:"remarks,omitempty"`
	}
)

func texts(messages ...*core.Message) []string {
	all := []string{}
	for _, message := range messages {
		if message != nil {
			all = append(all, words.Problem(message))
		}
	}
	return all
}

func (c changesCommand) Run(r *run) error {
	return r.patiently(func(ctx context.Context, client core.Client) error {
		scope := core.Scope{Session: c.Session, Turn: c.Turn, Git: c.Git}
		set, err := core.Ask(ctx, client, core.Changed{Scope: scope})
		if err != nil {
			return err
		}
		report := changesReport{Root: set.Root, Turns: set.Turns, Files: []fileReport{}, Obstacle: strings.Join(texts(set.Obstacle), ""), Gaps: texts(set.Gaps...)}
		for _, file := range set.Files {
			var comparison core.Comparison
			if c.Diff {
				if comparison, err = core.Ask(ctx, client, core.FileDiff{Scope: scope, File: file.ID}); err != nil {
					return err
				}
			}
			report.Files = append(report.Files, fileReport{file, strings.Join(texts(file.Obstacle), ""), comparison.Diff, texts(comparison.Remarks...)})
		}
		if c.JSON {
			return r.printJSON(report)
		}
		return c.print(r, report)
	})
}

func (c changesCommand) print(r *run, report changesReport) error {
	table := &table{out: r.out}
	for _, f := range report.Files {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", words.FileKind(f.ChangedFile), words.FileName(f.ChangedFile), words.FileLines(f.ChangedFile), words.FileCaution(f.ChangedFile))
		if c.Diff {
			_ = table.Flush() // the last one tells of any trouble
			printQuoted(r.out, strings.Join(append(f.Remarks, strings.ReplaceAll(f.Diff, "\r\n", "\n")), "\n"))
		}
	}
	if len(report.Files) == 0 && !slices.ContainsFunc(report.Turns, func(t core.Turn) bool { return t.State == core.TurnLate && !c.Git }) {
		r.say("changes.none")
	}
	notes := slices.DeleteFunc(append([]string{report.Obstacle}, report.Gaps...), func(note string) bool { return note == "" })
	for _, turn := range slices.Backward(report.Turns) {
		if turn.Files > 0 && c.Turn == 0 && !c.Git {
			notes = slices.Insert(notes, 0, words.Turn(turn))
		}
	}
	if len(notes) > 0 {
		fmt.Fprintln(table, "\n"+strings.Join(notes, "\n"))
	}
	return table.Flush()
}

type restoreCommand struct {
	sessionArg
	File   []string `arg:"" optional:""`
	Turn   int      `placeholder:"N" xor:"scope"`
	Last   bool     `xor:"scope"`
	Undo   bool     `xor:"scope"`
	Force  bool
	DryRun bool
}

func (c restoreCommand) Run(r *run) error {
	if len(c.File) == 0 && c.Turn == 0 && !c.Last && !c.Undo {
		return core.Say("restore.what")
	}
	return r.patiently(func(ctx context.Context, client core.Client) error {
		action := core.Restore{Scope: core.Scope{Session: c.Session, Turn: c.Turn}}
		set, err := core.Ask(ctx, client, core.Changed{Scope: action.Scope})
		if err == nil && set.Obstacle == nil && (c.Last || c.Undo) {
			if action.Turn, err = lastTurn(set.Turns, c.Undo); err == nil {
				set, err = core.Ask(ctx, client, core.Changed{Scope: action.Scope})
			}
		}
		if err != nil {
			return err
		}
		if set.Obstacle != nil {
			return set.Obstacle
		}
		chosen, err := c.choose(set)
		if err != nil {
			return err
		}
		return c.restore(ctx, r, client, action, chosen)
	})
}

func lastTurn(turns []core.Turn, restore bool) (int, error) {
	for _, turn := range slices.Backward(turns) {
		if turn.Restore == restore && (turn.Files > 0 || turn.State == core.TurnLate) {
			return turn.Number, nil
		}
	}
	return 0, core.Say("restore.nothing")
}

// choose takes a name as it is listed, or as a path from the present folder.
func (c restoreCommand) choose(set core.ChangeSet) ([]core.ChangedFile, error) {
	if len(c.File) == 0 {
		return set.Files, nil
	}
	var chosen []core.ChangedFile
	for _, name := range c.File {
		at := -1
		here, _ := filepath.Abs(name)
		here = filepath.Join(files.Resolve(filepath.Dir(here)), filepath.Base(here))
		for _, path := range []string{filepath.Clean(files.Under(set.Root, name)), here} {
			if i := slices.IndexFunc(set.Files, func(f core.ChangedFile) bool { return f.Is(path) }); i >= 0 {
				at = i
			}
		}
		if at < 0 {
			return nil, core.Say("restore.notChanged", "File", name, "Gaps", strings.Join(texts(set.Gaps...), "\n"))
		}
		chosen = append(chosen, set.Files[at])
	}
	return chosen, nil
}

func (c restoreCommand) restore(ctx context.Context, r *run, client core.Client, action core.Restore, chosen []core.ChangedFile) error {
	var lines []string
	var leftOut []error
	for _, f := range chosen {
		switch {
		case f.Restored:
		case f.Obstacle != nil:
			leftOut = append(leftOut, core.Say("restore.failed", "File", words.FileName(f), "Cause", f.Obstacle))
		case f.Doubt != "" && !c.Force:
			leftOut = append(leftOut, core.Say("restore.leftOut", "File", words.FileName(f), "Cause", words.FileCaution(f)))
		default:
			action.Files, lines = append(action.Files, f.ID), append(lines, words.Undoing(f)+"  "+words.FileName(f))
		}
	}
	if c.Force {
		action.Files, action.Forced = nil, action.Files
	}
	if len(lines) > 0 && !c.DryRun {
		if err := command(ctx, client, action); err != nil {
			return err
		}
	}
	for _, line := range lines {
		fmt.Fprintln(r.out, line)
	}
	for _, why := range leftOut {
		complain(why)
	}
	switch {
	case len(lines) == 0 && len(leftOut) > 0 && !c.DryRun:
		return errReported
	case len(lines) == 0 && len(leftOut) == 0:
		return core.Say("restore.nothing")
	case !c.DryRun:
		r.say("restore.done", "Count", len(lines), "Session", plain.Line(c.Session))
	}
	return nil
}
