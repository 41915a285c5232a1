package risk

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/files"
	"skerry/platform/paths"
)

// looksAtNames reports whether a command learns only that its files exist, and their size or age.
func looksAtNames(c *shell.Command) bool {
	if len(c.Words) == 0 {
		return false
	}
	// An option such as --files0-from makes the program read a file, and show its lines in error messages.
	readsList := func(word shell.Word) bool {
		return strings.HasPrefix(word.Text, "--f") || oneOf(word.Text, "-files0-from")
	}
	switch program := programOf(c); program {
	case "git":
		name, _, _ := subcommandOf(c.Words)
		return oneOf(name, "check-ignore ls-files status")
	case "find", "du", "tree":
		return len(c.Runs) == 0 && !slices.ContainsFunc(c.Words, readsList) && len(UnsafeArgs(c)) == 0
	default:
		return oneOf(program, "ls test [ stat realpath readlink dirname basename")
	}
}

// isInstructions reports whether a file in an agent's folder is prose for the model, which holds no key.
func isInstructions(path string) bool { return oneOf(filepath.Ext(path), ".md .mdc") }

// isUpload reports whether a file is one that the user gave to a session, which Skerry tells the agent to read.
func (e Environment) isUpload(path string) bool {
	return slices.ContainsFunc(e.Settings, func(folder string) bool {
		return filepath.IsAbs(folder) && files.Within(path, paths.Home(folder).Uploads())
	})
}

// isScratch reports whether a path is in a folder for temporary files, and so holds nobody's work.
func (e Environment) isScratch(path string) bool {
	for _, temp := range e.Temp {
		if !files.Within(path, temp) {
			continue
		}
		// The project or the home may itself be in the temporary folder. Its neighbours there then count as work too.
		first, _, _ := strings.Cut(files.NameIn(temp, path), "/")
		top := filepath.Join(temp, first)
		holdsWork := path != temp && (files.Within(e.Root, top) || files.Within(e.Home, top))
		inHome := files.Within(path, e.Home) && !files.Within(temp, e.Home)
		return !holdsWork && !inHome && !e.InCheckout(path)
	}
	return false
}
