package branchpage

import (
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A StartKind says what a new worktree starts from. Its value is the key of its label.
type StartKind string

// The kinds of start.
const (
	NewBranch      StartKind = "startFrom.base"
	ExistingBranch StartKind = "startFrom.branch"
	FromPull       StartKind = "startFrom.pull"
)

// StartKinds lists the kinds in the order in which they are offered.
func StartKinds() []StartKind { return []StartKind{NewBranch, ExistingBranch, FromPull} }

// Label names the kind.
func (k StartKind) Label() string { return translations.T(string(k)) }

// Hint says what to type for this kind.
func (k StartKind) Hint(project core.ProjectInfo) string {
	switch k {
	case ExistingBranch:
		return translations.T("startFrom.branchHint")
	case FromPull:
		return translations.T("startFrom.pullHint")
	default:
		return present.SafeLine(translations.T("startFrom.baseHint", "Base", project.Base))
	}
}

// Source gives the source that the user has chosen. It fails if a name is needed and missing.
func (k StartKind) Source(typed string, copyEnv bool) (core.WorktreeSource, error) {
	source := core.WorktreeSource{CopyEnv: copyEnv}
	typed = strings.TrimSpace(typed)
	switch {
	case k != ExistingBranch && k != FromPull:
		source.Base = typed
	case typed == "":
		return source, core.NewMessage("startFrom.missing")
	case k == ExistingBranch:
		source.Branch = typed
	default:
		source.Pull = typed
	}
	return source, nil
}

// CopyLabel offers to copy a project's .env files. It is empty if there are none.
func CopyLabel(project core.ProjectInfo) string {
	if len(project.EnvFiles) == 0 {
		return ""
	}
	return present.SafeLine(translations.T("startFrom.copy", "Files", strings.Join(project.EnvFiles, ", ")))
}

// SetupLine says how a new worktree is set up. If a command is only suggested, it also gives the action that saves it.
func SetupLine(project core.ProjectInfo) (text string, save core.Action) {
	if command := project.Settings[core.SetupCommand]; command != "" {
		return present.SafeLine(translations.T("startFrom.setup", "Command", command)), nil
	}
	command := project.Suggested[core.SetupCommand]
	if command == "" || !project.Editable {
		return "", nil
	}
	save = core.SetProject{Folder: project.Repository, Settings: core.ProjectSettings{core.SetupCommand: command}}
	return translations.T("startFrom.suggested", "Command", command), save
}
