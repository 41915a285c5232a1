package files

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

const openNonblocking = 0 // named pipes are not in the file system

// Resolve follows the links and junctions in path, even if the end of the path does not exist yet. It
// spells names as the disk does.
func Resolve(path string) string {
	path = filepath.Clean(path)
	if !filepath.IsAbs(path) {
		return path
	}
	head, tail := path, ""
	// A network share is never looked at, because that would send the user's credentials to whatever host an agent names.
	for !strings.HasPrefix(head, `\\`) {
		if final := finalName(head); final != "" {
			return filepath.Join(final, tail)
		}
		parent := filepath.Dir(head)
		if parent == head {
			break
		}
		tail = filepath.Join(filepath.Base(head), tail)
		head = parent
	}
	return path
}

// finalName returns the path that an existing file really has, or "".
func finalName(path string) string {
	name, _ := windows.UTF16PtrFromString(longPath(path)) // a name that cannot be converted is then not found
	file, err := windows.CreateFile(name, 0, 0, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return ""
	}
	defer windows.Close(file)
	final := make([]uint16, 4096)
	n, err := windows.GetFinalPathNameByHandle(file, &final[0], uint32(len(final)), 0)
	if err != nil || int(n) >= len(final) {
		return ""
	}
	resolved := strings.Replace(windows.UTF16ToString(final), `\\?\UNC\`, `\\`, 1)
	return strings.TrimPrefix(resolved, `\\?\`)
}

// Short returns a name for path without spaces in its folders, if its disk keeps short names.
func Short(path string) string {
	folder, _ := windows.UTF16PtrFromString(filepath.Dir(path))
	short := make([]uint16, windows.MAX_PATH)
	n, err := windows.GetShortPathName(folder, &short[0], uint32(len(short)))
	if err != nil || int(n) >= len(short) || !strings.Contains(path, " ") {
		return path
	}
	return filepath.Join(windows.UTF16ToString(short), filepath.Base(path))
}

// ReplaceProgram replaces a program. A running program can only be renamed, so a later call removes the old file.
func ReplaceProgram(path string, program []byte) error {
	fresh := path + ".new"
	old := path + "." + rand.Text() + ".old"
	if err := Replace(fresh, program, 0o700); err != nil {
		return err
	}
	if err := os.Rename(path, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		return errors.Join(err, os.Rename(old, path))
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".old") {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return nil
}

// PointTo makes path a file that holds a program's path, in place of a link.
func PointTo(program, path string) error { return Replace(path, []byte(program), 0o600) }

// IsProgram reports whether there is a file at path.
func IsProgram(path string) bool { return Exists(path) }

// MakePrivate lets only its owner and the system use a folder and everything in it.
func MakePrivate(folder string) error {
	self, err := win32.Self()
	if err != nil {
		return err
	}
	security, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + self.String() + ")(A;OICI;FA;;;SY)")
	if err != nil {
		return err
	}
	list, _, _ := security.DACL()
	const parts = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	return windows.SetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, parts, nil, nil, list, nil)
}
