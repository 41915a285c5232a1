//go:build !js

package files

import (
	"io/fs"
	"time"
)

// A Stamp differs after any change to a file. The zero Stamp is no file.
type Stamp struct {
	Size, Modified int64
	Changed        int64 // in nanoseconds. Programs cannot set it, as they can Modified
	Inode          uint64
	Mode           uint32 // as Unix has it
}

const kindBits, regularKind, linkKind, folderKind = 0o170000, 0o100000, 0o120000, 0o040000

// StampOf looks at a full path.
func StampOf(path string) Stamp {
	stamp, _ := StampIn(nil, path)
	return stamp
}

// IsRegular reports whether it is a plain file.
func (s Stamp) IsRegular() bool { return s.Mode&kindBits == regularKind }

// IsLink reports whether it is a symbolic link.
func (s Stamp) IsLink() bool { return s.Mode&kindBits == linkKind }

// IsFolder reports whether it is a folder, and no link to one.
func (s Stamp) IsFolder() bool { return s.Mode&kindBits == folderKind }

// Permissions gives all that chmod sets.
func (s Stamp) Permissions() fs.FileMode {
	mode := fs.FileMode(s.Mode) & fs.ModePerm
	for place, named := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if s.Mode&(0o1000<<place) != 0 {
			mode |= named
		}
	}
	return mode
}

// Grain gives how coarsely its file system seems to keep times.
func (s Stamp) Grain() time.Duration {
	if s.Changed%int64(time.Second) == 0 {
		return 2 * time.Second
	}
	return 0
}

// Settled reports whether a further change would be sure to give another stamp.
func (s Stamp) Settled(now time.Time) bool {
	return now.Sub(time.Unix(0, s.Changed)) > max(s.Grain(), 20*time.Millisecond)
}
