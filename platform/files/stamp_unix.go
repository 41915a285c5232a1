//go:build unix

package files

import (
	"os"

	"golang.org/x/sys/unix"
)

// StampIn returns the stamp for a path relative to an open folder, which is quicker than a full path. It does not
// follow a link at the path's end. It also reports whether the file has other hard links.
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
	stamp.Mode = uint32(stat.Mode) //nolint:unconvert // the field is narrower on macOS
	return stamp, stat.Nlink > 1 && !stamp.IsFolder()
}

// TiesOf returns a file's ties, or the zero Ties if the file does not exist.
func TiesOf(path string) Ties {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return Ties{}
	}
	return Ties{Names: int(stat.Nlink), Owner: int(stat.Uid), Group: int(stat.Gid)}
}
