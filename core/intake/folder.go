package intake

import (
	"cmp"

	"skerry/core"
	"skerry/core/git"
)

// folderOf returns the folder of a known session at this event, or "" if there is no need to look at it again. A
// session's folder is where its prompts are given, wherever its commands then run.
func folderOf(known *core.Session, e core.Event) string {
	reported := cmp.Or(e.Facts.Cwd, e.Cwd)
	switch {
	case known.Cwd == "" || e.Kind == core.Prompted:
		return reported
	case e.Subagent == "" && inOtherWorktree(known, reported):
		return reported
	case e.Kind == core.Asked || e.Kind == core.TurnDone:
		return known.Cwd // the same folder, but its branch may have changed
	}
	return e.Facts.Cwd
}

// inOtherWorktree reports whether a folder is in another checkout of the session's repository.
func inOtherWorktree(known *core.Session, folder string) bool {
	if folder == known.Cwd {
		return false
	}
	root, _ := git.ProjectAt(folder)
	return root != "" && root != known.Root && git.RepositoryOf(root) == git.RepositoryOf(known.Root)
}
