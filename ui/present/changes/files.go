package changes

import (
	"errors"
	"path"
	"slices"
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Way is a way to look at a session's changes. Its value is the key of its label.
type Way string

// The ways.
const (
	WholeSession Way = "review.session"
	SinceSeen    Way = "review.sinceSeen" // leaves out what the user has marked as seen
	ByTurn       Way = "review.turn"
	InGit        Way = "review.git"
	WholeBranch  Way = "review.branch" // against its base, committed or not
)

// Ways lists the ways in the order in which they are offered.
func Ways() []Way { return []Way{WholeSession, SinceSeen, ByTurn, InGit, WholeBranch} }

// AsksGit reports whether the changes are git's, and not those of the session's checkpoints.
func (w Way) AsksGit() bool { return w == InGit || w == WholeBranch }

// ScopeOf gives the changes of a session that the way shows. By turn, the caller adds the turn.
func (w Way) ScopeOf(session string) core.Scope {
	return core.Scope{Session: session, Git: w.AsksGit(), Branch: w == WholeBranch}
}

// Label names the way.
func (w Way) Label() string { return translations.T(string(w)) }

// Turns gives those that there is something to say about, and the one that is shown.
func Turns(all []core.Turn, shown int) []core.Turn {
	return slices.DeleteFunc(slices.Clone(all), func(t core.Turn) bool { return t.ChangedNothing() && t.Number != shown })
}

// LatestTurn gives the number of the turn that a look by turn starts at, or 0 if there is none.
func LatestTurn(all []core.Turn) int {
	turns := Turns(all, 0)
	if len(turns) == 0 {
		turns = all
	}
	if len(turns) == 0 {
		return 0
	}
	return turns[len(turns)-1].Number
}

// A Review is a set of changes as the user has chosen to look at it.
type Review struct {
	core.ChangeSet
	Way Way
	// Filter has words that a path must all contain. A word with * is a pattern for the file's name, and one that
	// begins with ! leaves its files out.
	Filter string
}

// Listed gives the files to show, in the order of their tree. Their counts are those of the diffs to show.
func (r Review) Listed() (listed []core.ChangedFile) {
	words := strings.Fields(strings.ToLower(r.Filter))
	for _, f := range r.Files {
		if r.Way == SinceSeen && f.Seen || !passes(f, words) {
			continue
		}
		if r.Way == SinceSeen && f.SinceSeen != nil {
			f.Added = f.SinceSeen.Added
			f.Removed = f.SinceSeen.Removed
		}
		listed = append(listed, f)
	}
	slices.SortStableFunc(listed, inTreeOrder)
	return listed
}

func passes(f core.ChangedFile, words []string) bool {
	for _, word := range words {
		word, negated := strings.CutPrefix(word, "!")
		found := strings.Contains(strings.ToLower(f.Path+" "+f.From), word)
		if strings.Contains(word, "*") {
			found, _ = path.Match(word, strings.ToLower(path.Base(f.Path))) // a broken pattern finds nothing
		}
		if word != "" && found == negated {
			return false
		}
	}
	return true
}

// CanMark reports whether files can be marked as seen, which takes checkpoints.
func (r Review) CanMark() bool { return !r.Way.AsksGit() && len(r.Turns) > 0 }

// CanRestore reports whether to offer a restore. It is offered in an open turn too, since that can be closed.
func (r Review) CanRestore() bool {
	return !r.Way.AsksGit() && (r.Obstacle == nil || errors.Is(r.Obstacle, core.ErrTurnOpen))
}

// CanUndo reports whether to offer to restore all of the files.
func (r Review) CanUndo() bool {
	return r.CanRestore() && slices.ContainsFunc(r.Files, core.ChangedFile.Restorable)
}

// Warnings gives what the user should know before they read the files.
func (r Review) Warnings() []string {
	warnings := present.Warnings(r.ChangeSet)
	if len(r.Files) > 0 && r.Obstacle != nil && !r.CanRestore() {
		warnings = append(warnings, present.Problem(r.Obstacle))
	}
	return warnings
}

// Progress says how many of the files have been seen. It is empty while none has.
func (r Review) Progress() string {
	seen := 0
	for _, f := range r.Files {
		if f.Seen {
			seen++
		}
	}
	if seen == 0 {
		return ""
	}
	return translations.T("review.progress", "Seen", seen, "Total", len(r.Files))
}

// WhyEmpty says why no file is listed.
func (r Review) WhyEmpty(session *core.Session) string {
	turnIsOver := r.Way == ByTurn && r.Obstacle != nil && !r.Obstacle.Is(core.ErrTurnOpen)
	switch {
	case r.Files == nil:
		return translations.T("review.looking")
	case len(r.Files) > 0 && strings.TrimSpace(r.Filter) != "":
		return translations.T("review.noMatch")
	case len(r.Files) > 0:
		return translations.T("review.allSeen")
	case r.Way == WholeBranch:
		return translations.T("review.noneInBranch")
	case r.Way == InGit:
		return translations.T("review.noneInGit")
	case r.Obstacle != nil && (!session.Busy() || turnIsOver):
		return present.Problem(r.Obstacle)
	case !session.Live() || r.Way == ByTurn || session.Evidence.Undone.Whole:
		return translations.T("changes.none")
	}
	return translations.T("review.none")
}

// Summary counts some files and their lines.
func Summary(files []core.ChangedFile) string {
	if len(files) == 0 {
		return ""
	}
	var total core.ChangedFile
	for _, f := range files {
		total.Added += f.Added
		total.Removed += f.Removed
	}
	return present.Join(translations.T("review.files", "Count", len(files)), present.FileLines(total))
}

// Names gives a file's own name, and its folder, with nothing in them hidden.
func Names(f core.ChangedFile) (name, folder string) {
	folder, name = path.Split(present.FileName(core.ChangedFile{Path: f.Path}))
	return name, strings.TrimSuffix(folder, "/")
}

// Lines gives a file's count of lines, or says that it has been put back.
func Lines(f core.ChangedFile) string {
	if f.Restored {
		return translations.T("review.restored")
	}
	return present.FileLines(f)
}

// A Remark is a sentence above a file's diff.
type Remark struct {
	Text  string
	Warns bool
}

// Remarks gives what to know about a file besides its diff.
func (r Review) Remarks(f core.ChangedFile, c core.Comparison) (remarks []Remark) {
	add := func(text string, warns bool) {
		isSame := func(other Remark) bool { return other.Text == text }
		if text != "" && !slices.ContainsFunc(remarks, isSame) {
			remarks = append(remarks, Remark{Text: text, Warns: warns})
		}
	}
	add(present.FileCaution(f), f.Doubt != "" && !f.Restored)
	if f.From != "" {
		add(translations.T("review.renamedFrom", "Path", present.FileName(core.ChangedFile{Path: f.From})), false)
	}
	if f.SinceSeen != nil && r.Way == SinceSeen {
		add(translations.T("review.onlyNewer"), false)
	} else if f.SinceSeen != nil {
		add(translations.T("review.changedSinceSeen"), false)
	}
	for _, remark := range c.Remarks {
		add(present.Problem(remark), false)
	}
	return remarks
}
