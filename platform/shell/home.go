package shell

import (
	"path/filepath"
	"strings"
)

// homeMark starts a path that is relative to the user's home, wherever that is.
const homeMark = "~/"

// FromHome writes a path inside home with "~/", so that it is also right on a machine with another
// home. It leaves any other path as it is.
func FromHome(path, home string) string {
	inside, err := filepath.Rel(home, path)
	if err != nil || !filepath.IsLocal(inside) {
		return path
	}
	return homeMark + inside
}

// InHome undoes [FromHome].
func InHome(path, home string) string {
	if inside, ok := strings.CutPrefix(path, homeMark); ok {
		return filepath.Join(home, inside)
	}
	return path
}

// QuotePath is [Quote] for a path that may be from [FromHome].
func QuotePath(path string) string {
	if inside, ok := strings.CutPrefix(path, homeMark); ok {
		return homeMark + Quote(inside)
	}
	return Quote(path)
}

// Arguments returns the command that runs the program at path, for a caller that has no shell to
// expand "~/". The flags must need no quoting.
func Arguments(path string, flags ...string) []string {
	if !strings.HasPrefix(path, homeMark) {
		return append([]string{path}, flags...)
	}
	return []string{"/bin/sh", "-c", "exec " + QuotePath(path) + " " + strings.Join(flags, " ")}
}
