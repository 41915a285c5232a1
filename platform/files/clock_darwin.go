package files

import (
	"time"

	"golang.org/x/sys/unix"
)

// Clock returns the earliest time that a change from now on can be stamped with.
func Clock() time.Time { return time.Now().Round(0) }

// CreatedAt returns when a file was created, if its file system knows.
func CreatedAt(path string) (at time.Time, known bool) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	return time.Unix(stat.Btim.Unix()), err == nil && stat.Btim.Sec > 0
}
