package files

import (
	"os"

	"golang.org/x/sys/windows"
)

func renameIfFree(from, to string) error {
	source, _ := windows.UTF16PtrFromString(longPath(from)) // a name that cannot be converted is then not found
	target, _ := windows.UTF16PtrFromString(longPath(to))
	return windows.MoveFileEx(source, target, 0)
}

// BeingWritten reports whether any program is known to have a file open for writing.
// Windows refuses to rename most such files, which has the same effect.
func BeingWritten(string) bool { return false }

// TiesOf returns a file's ties, or the zero Ties if the file does not exist.
func TiesOf(path string) Ties {
	file, err := os.Open(path)
	if err != nil {
		return Ties{}
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return Ties{}
	}
	return Ties{Names: int(info.NumberOfLinks)}
}
