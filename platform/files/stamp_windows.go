package files

import (
	"os"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// StampIn looks at a path from an open folder. It does not follow a last link.
// It also reports whether the file has other names.
func StampIn(folder *os.File, path string) (stamp Stamp, linked bool) {
	if folder != nil && !filepath.IsAbs(path) {
		path = filepath.Join(folder.Name(), path)
	}
	const anyShare = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, _ := windows.UTF16PtrFromString(longPath(path)) // or it is not found
	file, err := windows.CreateFile(
		name,
		windows.FILE_READ_ATTRIBUTES,
		anyShare,
		nil,
		windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT,
		0,
	)
	if err != nil {
		return Stamp{}, false
	}
	defer windows.Close(file)
	var info windows.ByHandleFileInformation
	var basic struct {
		created, read, written, changed windows.Filetime
		attributes                      uint64
	}
	if windows.GetFileInformationByHandle(file, &info) != nil ||
		windows.GetFileInformationByHandleEx(
			file,
			windows.FileBasicInfo,
			(*byte)(unsafe.Pointer(&basic)),
			uint32(unsafe.Sizeof(basic)),
		) != nil {
		return Stamp{}, false
	}
	stamp = Stamp{
		Size: int64(
			info.FileSizeHigh,
		)<<32 | int64(
			info.FileSizeLow,
		),
		Modified: basic.written.Nanoseconds(),
		Changed:  basic.changed.Nanoseconds(),
		Inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
		Mode:     regularKind | 0o666,
	}
	switch has := func(attribute uint32) bool { return info.FileAttributes&attribute != 0 }; {
	case has(windows.FILE_ATTRIBUTE_REPARSE_POINT) && isLink(path): // a cloud drive's files are reparse points too
		stamp.Mode = linkKind | 0o777
	case has(windows.FILE_ATTRIBUTE_DIRECTORY):
		stamp.Mode = folderKind | 0o777
	case has(windows.FILE_ATTRIBUTE_READONLY):
		stamp.Mode = regularKind | 0o444
	}
	if basic.changed == (windows.Filetime{}) { // FAT keeps none
		stamp.Changed = stamp.Modified
	}
	return stamp, info.NumberOfLinks > 1
}

// unlimited gives a form of a long path that Windows takes.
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

// Clock gives the earliest time that a change from now on can be stamped with. Windows stamps files by a clock that lags.
func Clock() time.Time {
	var now windows.Filetime
	windows.GetSystemTimeAsFileTime(&now)
	return time.Unix(0, now.Nanoseconds())
}

// Born gives when a file was made.
func Born(path string) (at time.Time, known bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return at, false
	}
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()), true
}
