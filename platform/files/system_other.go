//go:build !windows

package files

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is as many as the system follows.
const maxLinks = 40

// Resolve follows the links in path, also where its end does not exist yet.
func Resolve(path string) string {
	const slash = string(filepath.Separator)
	if !filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	var reached []string
	missing, links := 0, 0 // how many of reached do not exist, and so need no looking at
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
				if !errors.Is(err, syscall.EINVAL) { // which means "no link"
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

// Short gives path: only Windows has other names for one.
func Short(path string) string { return path }

// ReplaceProgram swaps in a program by a rename, so that those which run keep theirs.
func ReplaceProgram(path string, program []byte) error {
	return errors.Join(Replace(path, program, 0o700), os.Chmod(path, 0o700))
}

// PointTo makes path name a program.
func PointTo(program, path string) error {
	if program == Resolve(path) {
		return nil
	}
	return Link(program, path)
}

// IsProgram reports whether there is one at path.
func IsProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o100 != 0
}

// MakePrivate leaves a folder to its owner.
func MakePrivate(folder string) error { return os.Chmod(folder, 0o700) }
