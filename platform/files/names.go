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
	// Git Bash writes C:\Users as /c/Users.
	bashDrive = lazy.Regexp(`^/(?:cygdrive/)?([A-Za-z])(?:/|$)`)
	// Windows ignores a name's last dots and spaces, and takes what follows a colon for a part of the same file.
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

// UnderWindows is [Under] there. It gives the file's plain name, with slashes.
func UnderWindows(dir, path string) string {
	slashed := func(path string) string {
		return devicePrefix.ReplaceAllString(strings.Replace(strings.ReplaceAll(path, `\`, "/"), "//?/UNC/", "//", 1), "$1")
	}
	dir, path = slashed(dir), bashDrive.ReplaceAllString(slashed(path), "$1:/")
	switch {
	case strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "//") || dir == "":
	case windowsPath.MatchString(path):
		path = path[:2] + "/" + strings.TrimPrefix(path[2:], "/") // where "C:x" leads is not known
	case strings.HasPrefix(path, "/"):
		path = windowsPath.FindString(dir) + path
	default:
		path = dir + "/" + path
	}
	return ignoredEnd.ReplaceAllString(path, "$1$2")
}

// Within reports whether a clean path is dir or inside it. Both may be another machine's.
func Within(path, dir string) bool {
	_, within := cutFolder(path, dir)
	return within
}

// NameIn gives a path from root, with slashes, if it is in there. Both may be another machine's.
func NameIn(root, path string) string {
	if name, within := cutFolder(path, root); within && name != "" {
		return name
	}
	return path
}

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

// Folded gives what is the same for all spellings of a name that this system may take for one file.
func Folded(path string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(filepath.ToSlash(path))
	}
	return path
}
