package files

import (
	"time"

	"golang.org/x/sys/unix"
)

// Clock returns the earliest time that a change from now on can be stamped with. Linux stamps files by
// a clock that lags.
func Clock() time.Time {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // every kernel has this clock
	return time.Unix(now.Unix())
}

// CreatedAt returns when a file was created, if its file system knows.
func CreatedAt(path string) (at time.Time, known bool) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	known = err == nil && stat.Mask&unix.STATX_BTIME != 0 && stat.Btime.Sec > 0
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)), known
}
