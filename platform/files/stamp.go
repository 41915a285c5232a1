//go:build !js

package files

import (
	"io/fs"
	"time"
)

// A Stamp is a file's metadata, which differs after any change to the file. The zero Stamp stands for no file.
type Stamp struct {
	Size, Modified int64
	Changed        int64 // in nanoseconds. Unlike Modified, programs cannot set it
	Inode          uint64
	Mode           uint32 // in the form of Unix's st_mode
}

// The bits of a Unix mode that give a file's kind, and their values.
const (
	kindBits    = 0o170000
	regularKind = 0o100000
	linkKind    = 0o120000
	folderKind  = 0o040000
)

// StampOf returns the stamp of the file at a full path.
func StampOf(path string) Stamp {
	stamp, _ := StampIn(nil, path)
	return stamp
}

// IsRegular reports whether the file is a regular file.
func (s Stamp) IsRegular() bool { return s.Mode&kindBits == regularKind }

// IsLink reports whether the file is a symbolic link.
func (s Stamp) IsLink() bool { return s.Mode&kindBits == linkKind }

// IsFolder reports whether the file is a folder, and not a link to a folder.
func (s Stamp) IsFolder() bool { return s.Mode&kindBits == folderKind }

// Permissions returns all the bits that chmod sets.
func (s Stamp) Permissions() fs.FileMode {
	mode := fs.FileMode(s.Mode) & fs.ModePerm
	if s.Mode&0o1000 != 0 {
		mode |= fs.ModeSticky
	}
	if s.Mode&0o2000 != 0 {
		mode |= fs.ModeSetgid
	}
	if s.Mode&0o4000 != 0 {
		mode |= fs.ModeSetuid
	}
	return mode
}

// TimeResolution returns how coarsely the file's file system seems to keep times.
func (s Stamp) TimeResolution() time.Duration {
	if s.Changed%int64(time.Second) == 0 {
		return 2 * time.Second
	}
	return 0
}

// Settled reports whether a further change would be sure to give another stamp.
func (s Stamp) Settled(now time.Time) bool {
	return now.Sub(time.Unix(0, s.Changed)) > max(s.TimeResolution(), 20*time.Millisecond)
}
