package view

import (
	"context"
	"errors"
	"sync"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/changes"
)

// Reviewing says how the user looks at a session's changes. By turn, no Turn means the latest.
type Reviewing struct {
	Session string
	Way     changes.Way
	Turn    int
	Filter  string
}

// Changes are a session's changed files, and what there is to say of them all.
type Changes struct {
	Scope     core.Scope
	SinceSeen bool
	Ways      []Choice
	Turns     []Turn
	Files     []ChangedFile
	// Warnings go above the files, and Notes below.
	Warnings, Notes []string
	Summary, Empty  string
	// CanFinish says that a restore was cut short.
	CanUndo, CanMark, CanFinish bool
	Comments                    []PageComment
	// Send is set while the session has comments.
	Send *PageButton `json:",omitempty"`
}

// A Turn is one that the changes can be narrowed to.
type Turn struct {
	Number int
	Label  string
}

// A ChangedFile is a file's heading.
type ChangedFile struct {
	ID, Version, Path, Name, Folder, Kind, Count string
	// Size guesses how many lines the diff has.
	Size    int
	Remarks []changes.Remark
	// Heading goes above the first of the files that only followed HEAD.
	Heading          string
	Seen, CanRestore bool
}

func (v *Views) changes(ctx context.Context, q Reviewing) (Changes, error) {
	s, err := v.await(ctx, q.Session)
	if err != nil {
		return Changes{}, err
	}
	var comments []core.Comment
	var commented sync.WaitGroup
	// A workstation that knows no comments has none.
	commented.Go(func() { comments, _ = core.Ask(ctx, v.client, core.Comments{Session: s.ID}) })
	scope := q.Way.ScopeOf(s.ID)
	if q.Way == changes.ByTurn {
		scope.Turn = q.Turn
	}
	set, err := core.Ask(ctx, v.client, core.ChangedFiles{Scope: scope})
	if latest := changes.LatestTurn(set.Turns); err == nil && q.Way == changes.ByTurn && q.Turn == 0 && latest != 0 {
		scope.Turn = latest
		set, err = core.Ask(ctx, v.client, core.ChangedFiles{Scope: scope})
	}
	if set.Files == nil {
		set.Files = []core.ChangedFile{} // nil would say that they are still being looked for
	}
	all := changesOf(s, scope, changes.Review{ChangeSet: set, Way: q.Way, Filter: q.Filter})
	commented.Wait()
	addComments(&all, comments)
	return all, err
}

func changesOf(s *core.Session, scope core.Scope, review changes.Review) Changes {
	listed := review.Listed()
	all := Changes{
		Scope:     scope,
		SinceSeen: review.Way == changes.SinceSeen,
		Warnings:  review.Warnings(),
		Notes:     present.Notes(review.ChangeSet),
		Summary:   present.Join(changes.Summary(listed), review.Progress()),
		Empty:     review.WhyEmpty(s),
		CanUndo:   review.CanUndo(),
		CanMark:   review.CanMark(),
		CanFinish: review.Left > 0,
	}
	for _, way := range changes.Ways() {
		all.Ways = append(all.Ways, Choice{Value: string(way), Label: way.Label()})
	}
	for _, turn := range changes.Turns(review.Turns, scope.Turn) {
		all.Turns = append(all.Turns, Turn{Number: turn.Number, Label: present.Turn(turn)})
	}
	for at, f := range listed {
		file := ChangedFile{
			ID:         f.ID,
			Version:    f.Version,
			Path:       f.Path,
			Kind:       present.FileKind(f),
			Count:      changes.Lines(f),
			Size:       f.Added + f.Removed,
			Remarks:    review.Remarks(f, core.Comparison{}),
			Heading:    present.HeadingAt(listed, at),
			Seen:       f.Seen,
			CanRestore: review.CanRestore() && f.Restorable(),
		}
		file.Name, file.Folder = changes.Names(f)
		all.Files = append(all.Files, file)
	}
	return all
}

// Diffing asks for some files' diffs. Opened has lines between the hunks of the first file that are to be shown.
type Diffing struct {
	Scope     core.Scope
	SinceSeen bool
	Files     []string
	Opened    []core.Span
}

// diffs gives the lines of the first file, and of as many more as one answer holds.
func (v *Views) diffs(ctx context.Context, q Diffing) (all [][]Line, _ error) {
	options := core.DiffOptions{SinceSeen: q.SinceSeen, WithText: len(q.Opened) > 0}
	comparisons, err := core.Ask(ctx, v.client, core.FileDiffs{Scope: q.Scope, DiffOptions: options, Files: q.Files})
	if err == nil && len(comparisons) == 0 { // only a faulty machine answers so
		err = core.NewMessage("changes.noFile")
	}
	for _, comparison := range comparisons[:min(len(comparisons), len(q.Files))] {
		all = append(all, diffLines(comparison, q.Opened))
	}
	return all, err
}

func diffLines(c core.Comparison, opened []core.Span) (lines []Line) {
	for _, remark := range c.Remarks {
		lines = append(lines, Line{Text: present.Problem(remark), Kind: "aside"})
	}
	diff := changes.Parse(c, opened)
	for i, parsed := range diff.Lines {
		line := Line{Text: diff.Text(i), Number: parsed.After}
		switch parsed.Sign {
		case changes.Added:
			line.Kind = "added"
		case changes.Removed:
			line.Kind = "removed"
			line.Number = parsed.Before
		case changes.Gap, changes.NoNewline:
			line.Kind = "aside"
			line.Number = 0
		case changes.Same:
		}
		if ending := diff.Ending(i); ending != "" {
			line.Text += " ‹" + ending + "›"
		}
		if parsed.Hidden > 0 {
			line.Opens = diff.Opening(i)
		}
		lines = append(lines, line)
	}
	return lines
}

// Undoing asks what a restore of one file or, with none, of a whole scope would do.
type Undoing struct {
	// Sheet names the preview. If it is asked for again, the files that were not ticked stay so.
	Sheet string
	Scope core.Scope
	File  string
}

// A Preview lists what a restore would do.
type Preview struct {
	// CloseTurn is set, and nothing else, if the turn has to be closed first.
	CloseTurn    *Call `json:",omitempty"`
	Title, Count string
	Warning      string
	Files        []RestoredFile
	Notes        []string
	// Restore is set if any file is ticked.
	Restore *Call `json:",omitempty"`
}

// A RestoredFile is one row of a [Preview].
type RestoredFile struct {
	ID, Name, Effect, Caution   string
	Ticked, Restorable, Doubted bool
}

func (v *Views) restorePreview(ctx context.Context, q Undoing) (Preview, error) {
	set, err := core.Ask(ctx, v.client, core.ChangedFiles{Scope: q.Scope})
	if err == nil && set.Obstacle != nil {
		err = set.Obstacle
	}
	if errors.Is(err, core.ErrTurnOpen) {
		return Preview{CloseTurn: callOf(core.CloseTurn{Session: q.Scope.Session})}, nil
	}
	if err != nil {
		return Preview{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	fresh := changes.NewRestoring(q.Scope, set, q.File)
	if v.restoring != nil && v.restoringSheet == q.Sheet {
		for id, wasTicked := range v.restoring.Ticked {
			fresh.Ticked[id] = fresh.Ticked[id] && wasTicked
		}
	}
	v.restoring = fresh
	v.restoringSheet = q.Sheet
	return previewOf(fresh), nil
}

// restoreTick ticks a file of the latest preview, or takes its tick away.
func (v *Views) restoreTick(_ context.Context, q Undoing) (Preview, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.restoring == nil || v.restoringSheet != q.Sheet {
		return Preview{}, core.NewMessage("changes.noFile")
	}
	v.restoring.Ticked[q.File] = !v.restoring.Ticked[q.File]
	return previewOf(v.restoring), nil
}

func previewOf(r *changes.Restoring) Preview {
	count, some := r.Count()
	preview := Preview{Title: r.Title(), Count: count, Notes: present.Notes(r.Set)}
	if some {
		preview.Restore = callOf(r.Action())
	}
	if r.Set.Moved != nil {
		preview.Warning = present.Problem(r.Set.Moved)
	}
	for _, f := range r.Files {
		preview.Files = append(preview.Files, RestoredFile{
			ID:         f.ID,
			Name:       present.UndoneName(f),
			Effect:     present.Undoing(f),
			Caution:    present.FileCaution(f),
			Ticked:     r.Ticked[f.ID],
			Restorable: f.Restorable(),
			Doubted:    f.Doubt != "" && f.Restorable(),
		})
	}
	return preview
}
