package checkpoint

import (
	"slices"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
)

// IsHousekeeping reports whether an event is an edit of nothing but the agent's own files, such as its plan.
func (m *Manager) IsHousekeeping(session core.Facts, e core.Event) bool {
	if e.Call.Kind != core.CallEdit {
		return false
	}
	folders := m.ownFolders(session)
	paths := e.Paths(maxNamed)
	isWork := func(path string) bool { return !withinAny(path, folders) }
	return len(paths) > 0 && !slices.ContainsFunc(paths, isWork)
}

// ownFolders returns the folders in which a session's agent keeps its own files, except any that holds the project.
func (m *Manager) ownFolders(session core.Facts) []string {
	lister, ok := m.Agents.Named(session.Agent).(adapter.OwnFolderLister)
	if !ok {
		return nil
	}
	holdsProject := func(folder string) bool { return files.Within(session.Root, folder) }
	return slices.DeleteFunc(lister.OwnFolders(m.Host, session), holdsProject)
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(path, folder) })
}
