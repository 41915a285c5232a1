package changes

import (
	"slices"

	"skerry/core"
	"skerry/translations"
)

// A Restoring is the preview of a restore. A file with a doubt is left out until the user ticks it.
type Restoring struct {
	Scope core.Scope
	Set   core.ChangeSet
	Files []core.ChangedFile
	// Ticked says by their ids which of the files are to be restored.
	Ticked map[string]bool
}

// NewRestoring previews a restore of one file of a set or, with no id, of all.
func NewRestoring(scope core.Scope, set core.ChangeSet, id string) *Restoring {
	isOther := func(f core.ChangedFile) bool { return id != "" && f.ID != id }
	r := &Restoring{Scope: scope, Set: set, Ticked: map[string]bool{}}
	r.Files = slices.DeleteFunc(slices.Clone(set.Files), isOther)
	for _, f := range r.Files {
		r.Ticked[f.ID] = f.Restorable() && f.Doubt == ""
	}
	return r
}

// Title asks whether to go ahead.
func (r *Restoring) Title() string {
	switch {
	case r.Scope.Rest:
		return translations.T("review.confirmRest")
	case r.Scope.Turn != 0:
		return translations.T("review.confirmTurn", "N", r.Scope.Turn)
	}
	return translations.T("review.confirmSession")
}

// Count says how many files are ticked, and how many of those would be deleted. It reports whether there are any.
func (r *Restoring) Count() (text string, some bool) {
	var ticked, deleted int
	for _, f := range r.Files {
		if !r.Ticked[f.ID] {
			continue
		}
		ticked++
		if f.Kind == core.FileCreated {
			deleted++
		}
	}
	return translations.T("review.count", "Chosen", ticked, "Total", len(r.Files), "Deleted", deleted), ticked > 0
}

// Action restores the ticked files. It forces only the doubts that were shown, so a file that changes meanwhile stops
// the restore.
func (r *Restoring) Action() core.Restore {
	return core.NewRestore(r.Scope, r.Set.Files, func(f core.ChangedFile) bool { return r.Ticked[f.ID] })
}
