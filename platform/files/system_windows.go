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

const openNonblocking = 0 // pipes are not among the files

// Resolve follows the links and junctions in path, also where its end does not exist yet. It spells names as the disk does.
func Resolve(path string) string {
	path = filepath.Clean(path)
	for known, rest := path, ""; filepath.IsAbs(path); known, rest = filepath.Dir(known), filepath.Join(filepath.Base(known), rest) {
		// Looking at a share would send the user's credentials to whatever host an agent names.
		if strings.HasPrefix(known, `\\`) {
			break
		} else if final := finalName(known); final != "" {
			return filepath.Join(final, rest)
		} else if known == filepath.Dir(known) {
			break
		}
	}
	return path
}

func finalName(path string) string {
	name, _ := windows.UTF16PtrFromString(longPath(path)) // or it is not found
	file, err := windows.CreateFile(name, 0, 0, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return ""
	}
	defer windows.Close(file)
	final := make([]uint16, 4096)
	if n, err := windows.GetFinalPathNameByHandle(
		file,
		&final[0],
		uint32(len(final)),
		0,
	); err != nil ||
		int(n) >= len(final) {
		return ""
	}
	return strings.TrimPrefix(strings.Replace(windows.UTF16ToString(final), `\\?\UNC\`, `\\`, 1), `\\?\`)
}

// Short gives a name for path without spaces, where its disk keeps such names.
func Short(path string) string {
	folder, _ := windows.UTF16PtrFromString(filepath.Dir(path))
	short := make([]uint16, windows.MAX_PATH)
	if n, err := windows.GetShortPathName(
		folder,
		&short[0],
		uint32(len(short)),
	); err != nil || int(n) >= len(short) ||
		!strings.Contains(path, " ") {
		return path
	}
	return filepath.Join(windows.UTF16ToString(short), filepath.Base(path))
}

// ReplaceProgram swaps in a program. One that runs cannot be replaced, only renamed, so it is removed by a later call.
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

// PointTo makes path name a program.
func PointTo(program, path string) error { return Replace(path, []byte(program), 0o600) }

// IsProgram reports whether there is one at path.
func IsProgram(path string) bool { return Exists(path) }

// MakePrivate leaves a folder, and all in it, to its owner and the system.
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
	return windows.SetNamedSecurityInfo(
		folder,
		windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION,
		nil,
		nil,
		list,
		nil,
	)
}
