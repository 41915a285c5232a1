package changes

import (
	"context"
	"path/filepath"
	"slices"

	"skerry/core"
	"skerry/core/changes/git"
	"skerry/core/risk"
	"skerry/platform/files"
)

// A survey has diffs for so many files, of no more than this size each.
const (
	maxSurveyed     = 80
	maxSurveyedFile = 1 << 20
)

// A Survey is a project's changes, to be passed on.
type Survey struct {
	Branch  string
	FromGit bool // and not from the session's checkpoints
	Files   []SurveyedFile
}

// A SurveyedFile has no Diff if it is secret, ignored, binary or large.
type SurveyedFile struct {
	core.FileChange
	Own, Secret, Ignored bool
	// Skipped says that too many came before it, and Committed that git sees no change in it any more.
	Skipped, Committed bool
}

func isSecret(root string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		path := files.Under(root, name)
		return name != "" && (risk.IsSecret(path) || risk.IsSecret(files.Resolve(path)))
	})
}

// Survey gives git's changes, and those of the session's own that git no longer sees. With onlyOwn it gives git's only if the session has none.
func (k *Keeper) Survey(ctx context.Context, session core.Session, onlyOwn bool) (survey Survey, err error) {
	_, survey.Branch = git.ProjectAt(session.Cwd)
	scope := core.Scope{Session: session.ID}
	own, _ := k.changed(ctx, core.Changed{Scope: scope}) // git may know all the same
	own.Files = slices.DeleteFunc(own.Files, func(f core.ChangedFile) bool { return f.Doubt == core.FollowedHead })
	marked := make([]*core.ChangedFile, len(own.Files))
	for i := range own.Files {
		marked[i] = &own.Files[i]
	}
	if len(marked) > 0 {
		if err := k.markIgnored(ctx, own.Root, marked...); err != nil {
			return survey, err
		}
	}
	if !onlyOwn || len(own.Files) == 0 {
		survey.Files, err = k.surveyGit(ctx, session.Root, own.Files)
		if survey.FromGit = err == nil; len(own.Files) == 0 {
			return survey, err
		}
	}
	inGit := map[string]bool{}
	for _, file := range survey.Files {
		inGit[file.Path] = true
	}
	for i, file := range slices.DeleteFunc(own.Files, func(f core.ChangedFile) bool { return inGit[f.Path] || f.Restored }) {
		f := SurveyedFile{FileChange: core.FileChange{Path: file.Path, Kind: file.Kind}, Own: true, Secret: isSecret(own.Root, file.Path, file.From), Skipped: i >= maxSurveyed, Committed: survey.FromGit}
		f.Ignored = file.Ignored
		if !f.Skipped && !f.Secret && !f.Ignored {
			comparison, _ := core.Ask(ctx, k.hub, core.FileDiff{Scope: scope, File: file.ID}) // it is then named as left out
			f.Diff = core.Abridge(comparison.Diff, maxSurveyedFile)
		}
		survey.Files = append(survey.Files, f)
	}
	return survey, nil
}

func (k *Keeper) surveyGit(ctx context.Context, root string, own []core.ChangedFile) (surveyed []SurveyedFile, err error) {
	tree, changes, err := k.status(ctx, root)
	tree.Largest = maxSurveyedFile
	isOwn, isIgnored := map[string]bool{}, map[string]bool{}
	for _, file := range own {
		isOwn[file.Path] = true
		isIgnored[file.Path] = file.Ignored
	}
	slices.SortStableFunc(changes, func(a, b git.Change) int { return boolRank(isOwn[b.Path]) - boolRank(isOwn[a.Path]) })
	for i, change := range changes {
		f := SurveyedFile{FileChange: core.FileChange{Path: change.Path, Kind: change.Kind}, Own: isOwn[change.Path], Secret: isSecret(tree.Root, change.Path, change.From), Skipped: i >= maxSurveyed}
		f.Ignored = isIgnored[shown(change.Path)]
		switch path := filepath.Join(tree.Root, change.Path); {
		case f.Secret || f.Ignored || f.Skipped || files.StampOf(path).Size > maxSurveyedFile:
		case change.Untracked:
			f.Diff = untracked(path).Diff
		default:
			patch, _ := tree.Patch(ctx, change) // it is then named as left out
			f.Diff = withHunks(core.Comparison{}, patch).Diff
		}
		surveyed = append(surveyed, f)
	}
	return surveyed, err
}

func boolRank(b bool) int {
	if b {
		return 1
	}
	return 0
}
