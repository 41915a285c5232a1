package files

import "golang.org/x/sys/unix"

func renameIfFree(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// BeingWritten reports whether any program is known to have a file open for writing. macOS does not tell.
func BeingWritten(string) bool { return false }
