package database

import (
	"errors"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"skerry/core"
)

// Explain returns [core.ErrDiskFull] or [core.ErrStoreBusy] for a failure that can end by itself.
// It returns any other error as it is.
func Explain(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return core.ErrDiskFull
	}
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	kind := failure.Code() & 0xff // the primary code, without the detail of the extended code
	switch {
	case kind == codes.SQLITE_FULL || failure.Code() == codes.SQLITE_IOERR_SHMSIZE:
		return core.ErrDiskFull
	case kind == codes.SQLITE_BUSY || kind == codes.SQLITE_IOERR:
		return core.NewMessage("problem.databaseBusy", "Cause", err)
	}
	return err
}

// Unusable turns an error with a database into a message for the user.
func Unusable(path string, cause error) error {
	if explained := Explain(cause); core.IsTemporary(explained) {
		return explained
	}
	return core.NewMessage("problem.database", "File", path, "Cause", cause)
}
