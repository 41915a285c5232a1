package files

import (
	"path/filepath"
	"runtime"
	"strings"

	"skerry/platform/lazy"
)

var (
	windowsPath  = lazy.Regexp(`^([A-Za-z]:|\\\\)`)
	devicePrefix = lazy.Regexp(`^//[?.]/([A-Za-z]:)`)
	// bashDrive matches a drive as Git Bash writes it, which is /c/Users for C:\Users.
	bashDrive = lazy.Regexp(`^/(?:cygdrive/)?([A-Za-z])(?:/|$)`)
	// ignoredEnd matches the end of a name that Windows ignores: last dots and spaces, and anything after
	// a colon, which names a part of the same file.
	ignoredEnd = lazy.Regexp(`([^/. ])[. ]*(?::[^/]+)?(/|$)`)
)

// Under makes path absolute from dir and, unlike filepath.Join, leaves ".." for the system to follow.
func Under(dir, path string) string {
	switch {
	case runtime.GOOS == "windows":
		return UnderWindows(dir, path)
	case filepath.IsAbs(path) || dir == "":
		return path
	}
	return dir + "/" + path
}

// UnderWindows is [Under] by the rules of Windows, on any system. It returns the file's plain name, with slashes.
func UnderWindows(dir, path string) string {
	dir = plainSlashes(dir)
	path = bashDrive.ReplaceAllString(plainSlashes(path), "$1:/")
	switch {
	case strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "//") || dir == "":
		// The path stays as it is.
	case windowsPath.MatchString(path):
		path = path[:2] + "/" + strings.TrimPrefix(path[2:], "/") // where "C:x" leads is not known
	case strings.HasPrefix(path, "/"):
		path = windowsPath.FindString(dir) + path
	default:
		path = dir + "/" + path
	}
	return ignoredEnd.ReplaceAllString(path, "$1$2")
}

// plainSlashes writes a Windows path with slashes, and without a device prefix before a drive or a share.
func plainSlashes(path string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	path = strings.Replace(path, "//?/UNC/", "//", 1)
	return devicePrefix.ReplaceAllString(path, "$1")
}

// Within reports whether a clean path is dir or is inside dir. Both may be paths on another machine.
func Within(path, dir string) bool {
	_, within := cutFolder(path, dir)
	return within
}

// NameIn returns path relative to root, with slashes, or path itself if it is not inside root. Both
// may be paths on another machine.
func NameIn(root, path string) string {
	if name, within := cutFolder(path, root); within && name != "" {
		return name
	}
	return path
}

// cutFolder returns what follows dir in path, and whether path is dir or is inside dir.
func cutFolder(path, dir string) (rest string, within bool) {
	same := func(a, b string) bool { return a == b }
	if windowsPath.MatchString(dir) {
		path = strings.ReplaceAll(path, `\`, "/")
		dir = strings.ReplaceAll(dir, `\`, "/")
		same = strings.EqualFold
	}
	n := len(strings.TrimSuffix(dir, "/"))
	if dir == "" || len(path) < n || !same(path[:n], dir[:n]) {
		return "", false
	}
	rest, within = strings.CutPrefix(path[n:], "/")
	return rest, within || rest == ""
}

// Folded returns a form of path that is the same for all spellings that this system may take for one file.
func Folded(path string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(filepath.ToSlash(path))
	}
	return path
}
