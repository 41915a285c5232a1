package process

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

func open(pid int) (windows.Handle, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		err = ErrGone
	}
	return handle, err
}

func startOf(handle windows.Handle) int64 {
	var start, unused windows.Filetime
	_ = windows.GetProcessTimes(handle, &start, &unused, &unused, &unused)
	return start.Nanoseconds()
}

// lookUp describes a process. The program's name has no ".exe", and the id of the console's host
// stands for the terminal.
func lookUp(pid int) (Info, error) {
	handle, err := open(pid)
	if err != nil {
		return Info{}, err
	}
	defer windows.Close(handle)
	if state, _ := windows.WaitForSingleObject(handle, 0); state == windows.WAIT_OBJECT_0 {
		return Info{}, ErrGone
	}
	var basic windows.PROCESS_BASIC_INFORMATION
	if err := query(handle, windows.ProcessBasicInformation, &basic); err != nil {
		return Info{}, err
	}
	start := startOf(handle)
	return Info{
		ID:       ID{PID: pid, Started: strconv.FormatInt(start, 10)},
		Program:  programOf(handle),
		Terminal: consoleOf(handle),
		Parent:   checkedParent(int(basic.InheritedFromUniqueProcessId), start),
	}, nil
}

// query reads one class of information about a process.
func query[T any](handle windows.Handle, class int32, into *T) error {
	return windows.NtQueryInformationProcess(handle, class, unsafe.Pointer(into), uint32(unsafe.Sizeof(*into)), nil)
}

func programOf(handle windows.Handle) string {
	var path [1024]uint16
	size := uint32(len(path))
	_ = windows.QueryFullProcessImageName(handle, 0, &path[0], &size)
	name := filepath.Base(windows.UTF16ToString(path[:]))
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}

// consoleOf returns the process id of a process's console host, or 0.
func consoleOf(handle windows.Handle) int {
	var console uintptr
	_ = query(handle, windows.ProcessConsoleHostProcess, &console)
	if console&3 != 1 { // with other low bits, the value is the parent's id
		return 0
	}
	return int(console &^ 3)
}

// checkedParent returns pid if that process started no later than its child, or else 0. A process keeps
// the id of a parent that has ended, and a newer process may have that id now.
func checkedParent(pid int, childStart int64) int {
	parent, err := open(pid)
	if err != nil {
		return 0
	}
	defer windows.Close(parent)
	if startOf(parent) > childStart {
		return 0
	}
	return pid
}

// arguments returns a process's arguments, with slashes in paths, which is how adapters know them.
func arguments(pid int) []string {
	handle, err := open(pid)
	if err != nil {
		return nil
	}
	defer windows.Close(handle)
	var line struct {
		windows.NTUnicodeString
		room [1 << 15]uint16
	}
	if query(handle, windows.ProcessCommandLineInformation, &line) != nil {
		return nil
	}
	args, _ := windows.DecomposeCommandLine(windows.UTF16ToString(line.room[:line.Length/2]))
	for i := range args {
		args[i] = filepath.ToSlash(args[i])
	}
	return args
}

func all() (found []Info) {
	pids := make([]uint32, 1<<14)
	var size uint32
	_ = windows.EnumProcesses(pids, &size)
	for _, pid := range pids[:size/4] {
		if info, err := lookUp(int(pid)); err == nil {
			found = append(found, info)
		}
	}
	return found
}
