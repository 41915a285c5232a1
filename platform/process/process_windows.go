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

// lookUp gives a program's name without ".exe", and its console's host for a terminal.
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
	if err := windows.NtQueryInformationProcess(
		handle,
		windows.ProcessBasicInformation,
		unsafe.Pointer(&basic),
		uint32(unsafe.Sizeof(basic)),
		nil,
	); err != nil {
		return Info{}, err
	}
	var console uintptr
	_ = windows.NtQueryInformationProcess(
		handle,
		windows.ProcessConsoleHostProcess,
		unsafe.Pointer(&console),
		uint32(unsafe.Sizeof(console)),
		nil,
	)
	var path [1024]uint16
	size := uint32(len(path))
	_ = windows.QueryFullProcessImageName(handle, 0, &path[0], &size)
	start := startOf(handle)
	info := Info{
		ID:      ID{PID: pid, Started: strconv.FormatInt(start, 10)},
		Program: strings.TrimSuffix(strings.ToLower(filepath.Base(windows.UTF16ToString(path[:]))), ".exe"),
	}
	if console&3 == 1 { // otherwise it is the parent's id
		info.Terminal = int(console &^ 3)
	}
	// A process keeps the id of a parent that has gone, and a newer one may have that now.
	if parent, err := open(int(basic.InheritedFromUniqueProcessId)); err == nil {
		defer windows.Close(parent)
		if startOf(parent) <= start {
			info.Parent = int(basic.InheritedFromUniqueProcessId)
		}
	}
	return info, nil
}

// arguments writes paths with slashes, as adapters know them.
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
	if windows.NtQueryInformationProcess(
		handle,
		windows.ProcessCommandLineInformation,
		unsafe.Pointer(&line),
		uint32(unsafe.Sizeof(line)),
		nil,
	) != nil {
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
