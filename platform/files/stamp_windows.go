package files

import (
	"os"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// StampIn returns the stamp for a path relative to an open folder. It does not follow a link at the
// path's end. It also reports whether the file has other hard links.
func StampIn(folder *os.File, path string) (stamp Stamp, linked bool) {
	if folder != nil && !filepath.IsAbs(path) {
		path = filepath.Join(folder.Name(), path)
	}
	const anyShare = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const flags = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_REPARSE_POINT
	name, _ := windows.UTF16PtrFromString(longPath(path)) // a name that cannot be converted is then not found
	file, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, anyShare, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return Stamp{}, false
	}
	defer windows.Close(file)
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(file, &info) != nil {
		return Stamp{}, false
	}
	var basic struct {
		created, read, written, changed windows.Filetime
		attributes                      uint64
	}
	buffer := (*byte)(unsafe.Pointer(&basic))
	if windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo, buffer, uint32(unsafe.Sizeof(basic))) != nil {
		return Stamp{}, false
	}
	stamp = Stamp{
		Size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Modified: basic.written.Nanoseconds(),
		Changed:  basic.changed.Nanoseconds(),
		Inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
		Mode:     modeOf(path, info.FileAttributes),
	}
	if basic.changed == (windows.Filetime{}) { // FAT keeps no change time
		stamp.Changed = stamp.Modified
	}
	return stamp, info.NumberOfLinks > 1
}

// modeOf returns the Unix mode that is nearest to a file's attributes.
func modeOf(path string, attributes uint32) uint32 {
	has := func(attribute uint32) bool { return attributes&attribute != 0 }
	switch {
	case has(windows.FILE_ATTRIBUTE_REPARSE_POINT) && isLink(path): // a cloud drive's files are reparse points too
		return linkKind | 0o777
	case has(windows.FILE_ATTRIBUTE_DIRECTORY):
		return folderKind | 0o777
	case has(windows.FILE_ATTRIBUTE_READONLY):
		return regularKind | 0o444
	default:
		return regularKind | 0o666
	}
}

// longPath returns a form of path that Windows accepts however long it is.
func longPath(path string) string {
	if len(path) < windows.MAX_PATH-12 || len(filepath.VolumeName(path)) != 2 {
		return path
	}
	return `\\?\` + filepath.Clean(path)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// Clock returns the earliest time that a change from now on can be stamped with. Windows stamps files
// by a clock that lags.
func Clock() time.Time {
	var now windows.Filetime
	windows.GetSystemTimeAsFileTime(&now)
	return time.Unix(0, now.Nanoseconds())
}

// CreatedAt returns when a file was created.
func CreatedAt(path string) (at time.Time, known bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return at, false
	}
	attributes := info.Sys().(*syscall.Win32FileAttributeData)
	return time.Unix(0, attributes.CreationTime.Nanoseconds()), true
}
