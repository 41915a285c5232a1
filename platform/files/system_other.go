//go:build !windows

package files

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is the most links that the system follows in one path.
const maxLinks = 40

// Resolve follows the links in path, even if the end of the path does not exist yet.
func Resolve(path string) string {
	const slash = string(filepath.Separator)
	if !filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	var reached []string
	missing := 0 // how many of the last names in reached do not exist, so that nothing below them needs a look
	links := 0
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, slash)
		switch {
		case name == "" || name == ".":
		case name == "..":
			reached = reached[:max(len(reached)-1, 0)]
			missing = max(missing-1, 0)
		case missing > 0:
			reached = append(reached, name)
			missing++
		default:
			target, err := os.Readlink(slash + strings.Join(append(reached, name), slash))
			if err != nil || links == maxLinks {
				reached = append(reached, name)
				if !errors.Is(err, syscall.EINVAL) { // EINVAL means that the file exists, and is not a link
					missing++
				}
				continue
			}
			links++
			rest = target + slash + rest
			if filepath.IsAbs(target) {
				reached = nil
			}
		}
	}
	return slash + strings.Join(reached, slash)
}

// Short returns path, because only Windows has short names for files.
func Short(path string) string { return path }

// ReplaceProgram replaces a program by a rename, so that running copies keep their file.
func ReplaceProgram(path string, program []byte) error {
	return errors.Join(Replace(path, program, 0o700), os.Chmod(path, 0o700))
}

// PointTo makes path a link to a program.
func PointTo(program, path string) error {
	if program == Resolve(path) {
		return nil
	}
	return Link(program, path)
}

// IsProgram reports whether there is an executable file at path.
func IsProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o100 != 0
}

// MakePrivate lets only its owner use a folder.
func MakePrivate(folder string) error { return os.Chmod(folder, 0o700) }
