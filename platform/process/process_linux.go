package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Positions in /proc/PID/stat, counted from the field after the program's name.
const (
	stateField      = 0
	parentField     = 1
	groupField      = 2
	terminalField   = 4
	frontGroupField = 5
	startField      = 19
)

// bootID is part of each [ID], because start times count from boot and so repeat from one boot to the next.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

func lookUp(pid int) (Info, error) {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
		return Info{}, ErrGone
	}
	if err != nil {
		return Info{}, err
	}
	stat := string(data)
	open := strings.IndexByte(stat, '(')
	end := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[end+1:])
	if open < 0 || end < open || len(fields) <= startField {
		return Info{}, fmt.Errorf("unexpected status of process %d", pid)
	}
	if fields[stateField] == "Z" || fields[stateField] == "X" {
		return Info{}, ErrGone
	}
	info := Info{ID: ID{PID: pid, Started: bootID() + "/" + fields[startField]}, Program: stat[open+1 : end]}
	info.Parent, _ = strconv.Atoi(fields[parentField])
	info.Group, _ = strconv.Atoi(fields[groupField])
	info.Terminal, _ = strconv.Atoi(fields[terminalField])
	info.InFront = fields[groupField] == fields[frontGroupField]
	return info, nil
}

func arguments(pid int) []string {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	if err != nil {
		return nil
	}
	return strings.Split(strings.TrimRight(string(data), "\x00"), "\x00")
}

func all() []Info {
	entries, _ := os.ReadDir("/proc")
	var found []Info
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if info, err := lookUp(pid); err == nil {
			found = append(found, info)
		}
	}
	return found
}
