//go:build unix

package files

import (
	"os"

	"golang.org/x/sys/unix"
)

// StampIn looks at a path from an open folder, which is quicker than from the root. It does not follow a last link.
// It also reports whether the file has other names.
func StampIn(folder *os.File, path string) (stamp Stamp, linked bool) {
	from := unix.AT_FDCWD
	if folder != nil {
		from = int(folder.Fd())
	}
	var stat unix.Stat_t
	if unix.Fstatat(from, path, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return Stamp{}, false
	}
	stamp = Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: stat.Ino}
	stamp.Mode = uint32(stat.Mode) //nolint:unconvert // it is narrower on macOS
	return stamp, stat.Nlink > 1 && !stamp.IsFolder()
}

// TiesOf gives a file's, or the zero Ties if it is not there.
func TiesOf(path string) Ties {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return Ties{}
	}
	return Ties{Names: int(stat.Nlink), Owner: int(stat.Uid), Group: int(stat.Gid)}
}
