package checkpoint

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/rules/risk"
	"skerry/platform/files"
)

// A Survey has diffs for at most maxSurveyed files, each of at most maxSurveyedFile bytes.
const (
	maxSurveyed     = 80
	maxSurveyedFile = 1 << 20
)

// A Survey lists a project's changes, to be passed on to another model.
type Survey struct {
	Branch  string
	FromGit bool // the list comes from git, and not only from the session's checkpoints
	Files   []SurveyedFile
}

// A SurveyedFile is one changed file. It has no Diff if it is secret, ignored, binary or large.
type SurveyedFile struct {
	core.FileChange
	Own       bool // the session changed the file
	Secret    bool
	Ignored   bool
	Skipped   bool // too many files came before this file
	Committed bool // git no longer sees a change in the file
}

// isSecret reports whether any of the named files, or a file that it links to, is a secret.
func isSecret(root string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		path := files.Under(root, name)
		return name != "" && (risk.IsSecret(path) || risk.IsSecret(files.Resolve(path)))
	})
}

// Survey returns the changes that git sees, and the session's own changes that git no longer sees.
// With onlyOwn it returns git's changes only if the session has none.
func (m *Manager) Survey(ctx context.Context, session core.Session, onlyOwn bool) (survey Survey, err error) {
	_, survey.Branch = git.ProjectAt(session.Cwd)
	var tree git.Tree
	var changes []git.Change
	askGit := sync.OnceValue(func() (err error) {
		tree, changes, err = m.status(ctx, session.Root, false)
		return err
	})
	var meanwhile sync.WaitGroup
	defer meanwhile.Wait()
	if !onlyOwn {
		meanwhile.Go(func() { _ = askGit() }) // the second call, below, gets the error
	}
	own, err := m.ownChanges(ctx, session.ID)
	if err != nil {
		return survey, err
	}
	if !onlyOwn || len(own.Files) == 0 {
		err = askGit()
		survey.FromGit = err == nil
		survey.Files = surveyGit(ctx, tree, changes, own.Files)
		if len(own.Files) == 0 {
			return survey, err
		}
	}
	inGit := map[string]bool{}
	for _, file := range survey.Files {
		inGit[file.Path] = true
	}
	own.Files = slices.DeleteFunc(own.Files, func(f core.ChangedFile) bool { return inGit[f.Path] || f.Restored })
	survey.Files = append(survey.Files, m.surveyOwn(ctx, session, own, survey.FromGit)...)
	return survey, nil
}

// ownChanges returns a session's changes, with the files that git ignores marked.
func (m *Manager) ownChanges(ctx context.Context, session string) (core.ChangeSet, error) {
	// If the checkpoints cannot be read, git may still know the changes.
	own, _ := m.changeSet(ctx, core.ChangedFiles{Scope: core.Scope{Session: session}})
	own.Files = slices.DeleteFunc(own.Files, func(f core.ChangedFile) bool { return f.Doubt == core.ChangedByGit })
	if len(own.Files) == 0 {
		return own, nil
	}
	marked := make([]*core.ChangedFile, len(own.Files))
	for i := range own.Files {
		marked[i] = &own.Files[i]
	}
	return own, m.markIgnored(ctx, own.Root, marked...)
}

// surveyOwn describes a session's changes from its checkpoints.
func (m *Manager) surveyOwn(
	ctx context.Context, session core.Session, own core.ChangeSet, committed bool,
) []SurveyedFile {
	if len(own.Files) == 0 {
		return nil
	}
	// A file whose diff cannot be had is named as left out.
	compareFile := func(string) (core.Comparison, error) { return core.Comparison{}, nil }
	s := set{session: session}
	if m.fill(ctx, &s, core.Scope{Session: session.ID}) == nil {
		if found, err := m.comparerOf(ctx, &s, core.FileDiffs{}); err == nil {
			compareFile = found
		}
	}
	surveyed := make([]SurveyedFile, len(own.Files))
	for i, file := range own.Files {
		f := SurveyedFile{Own: true, Ignored: file.Ignored, Skipped: i >= maxSurveyed, Committed: committed}
		f.FileChange = core.FileChange{Path: file.Path, Kind: file.Kind}
		f.Secret = isSecret(own.Root, file.Path, file.From)
		if !f.Skipped && !f.Secret && !f.Ignored {
			comparison, _ := compareFile(file.ID)
			f.Diff = core.Abridge(comparison.Diff, maxSurveyedFile)
		}
		surveyed[i] = f
	}
	return surveyed
}

// surveyGit describes the changes that git sees, with the session's own files first.
func surveyGit(ctx context.Context, tree git.Tree, changes []git.Change, own []core.ChangedFile) []SurveyedFile {
	tree.Largest = maxSurveyedFile
	isOwn := map[string]bool{}
	isIgnored := map[string]bool{}
	for _, file := range own {
		isOwn[file.Path] = true
		isIgnored[file.Path] = file.Ignored
	}
	ownFirst := func(a, b git.Change) int { return boolRank(isOwn[b.Path]) - boolRank(isOwn[a.Path]) }
	slices.SortStableFunc(changes, ownFirst)
	surveyed := make([]SurveyedFile, len(changes))
	var wanted []git.Change
	var places []int
	for i, change := range changes {
		f := SurveyedFile{
			Own:     isOwn[change.Path],
			Ignored: isIgnored[displayName(change.Path)],
			Skipped: i >= maxSurveyed,
		}
		f.FileChange = core.FileChange{Path: change.Path, Kind: change.Kind}
		f.Secret = isSecret(tree.Root, change.Path, change.From)
		surveyed[i] = f
		leftOut := f.Secret || f.Ignored || f.Skipped
		if !leftOut && files.StampOf(filepath.Join(tree.Root, change.Path)).Size <= maxSurveyedFile {
			wanted = append(wanted, change)
			places = append(places, i)
		}
	}
	comparisons, _ := compareInGit(ctx, tree, wanted) // after a failure, files without a diff are named as left out
	for n, comparison := range comparisons {
		surveyed[places[n]].Diff = comparison.Diff
	}
	return surveyed
}

// boolRank lets a sort put false before true.
func boolRank(b bool) int {
	if b {
		return 1
	}
	return 0
}
