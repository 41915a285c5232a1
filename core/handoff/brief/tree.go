package brief

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/checkpoint"
	"skerry/platform/files"
)

// ErrNothingToReview means that neither the session nor git has a change.
var ErrNothingToReview = core.NewMessage("review.nothing")

// editedFiles describes the working tree from the log alone: the branch, and the changed files that were not restored.
func editedFiles(s core.Session, entries []core.Entry, restored restores) string {
	var names []string
	for _, e := range entries {
		if e.Kind != core.FilesChanged && e.Call.Kind != core.CallEdit {
			continue
		}
		for _, path := range e.Call.Files {
			name := files.NameIn(s.Root, path)
			if !restored.mentions(name, e.At) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	text := branchLine(s.Branch)
	if len(names) > 0 {
		text += "It changed: " + strings.Join(names, ", ")
	}
	return text
}

func branchLine(branch string) string {
	if branch == "" {
		return ""
	}
	return "Branch: " + branch + "\n"
}

// addTree adds the list of the files that have changed in the working tree, and their diffs.
func (w Writer) addTree(ctx context.Context, d *draft, s core.Session, depth Depth) error {
	survey, err := w.Checkpoints.Survey(ctx, s, depth == OwnChanges)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if depth == OwnChanges && len(survey.Files) == 0 {
		if err != nil {
			return err
		}
		return ErrNothingToReview
	}
	if err != nil {
		d.leftOut = append(d.leftOut, "the diff: "+err.Error())
	}
	status := branchLine(survey.Branch) + listChanges(survey.Files, survey.FromGit)
	d.add(part{section: "Working tree", name: "the list of changed files", text: status, share: 0.08})
	d.addDiffs(survey.Files)
	return nil
}

func listChanges(changed []checkpoint.SurveyedFile, fromGit bool) string {
	list := "The session's own changes, which may have been committed:"
	if fromGit {
		list = "Uncommitted changes:"
	}
	if len(changed) == 0 {
		return list + " none"
	}
	for _, file := range changed {
		list += fmt.Sprintf("\n%s %s", file.Kind, file.Path)
		if file.Committed {
			list += " (by this session; committed or ignored)"
		}
	}
	return list
}

// addDiffs adds the diffs of the session's own files first, and the small diffs before the large ones,
// so that one huge change does not push out the rest.
func (d *draft) addDiffs(changed []checkpoint.SurveyedFile) {
	slices.SortStableFunc(changed, func(a, b checkpoint.SurveyedFile) int {
		switch {
		case a.Own == b.Own:
			return len(a.Diff) - len(b.Diff)
		case a.Own:
			return -1
		default:
			return 1
		}
	})
	for _, file := range changed {
		name := "the diff of " + file.Path
		switch {
		case file.Secret:
			d.leftOut = append(d.leftOut, name+", a secret file")
		case file.Ignored:
			d.leftOut = append(d.leftOut, name+", an ignored file or a copy of one")
		case file.Skipped:
			d.leaveOut("the diffs of further files: there are too many")
		case file.Diff == "":
			d.leftOut = append(d.leftOut, name+": binary, too large or without changed lines")
		default:
			diff := "--- " + file.Path + "\n" + file.Diff
			share := max(0.25, 0.7/float64(len(changed)))
			d.add(part{section: "Diff", name: name, text: diff, rank: detailed, share: share})
		}
	}
}
