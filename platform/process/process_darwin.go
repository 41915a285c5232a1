package process

import (
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

func lookUp(pid int) (Info, error) {
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err != nil {
		return Info{}, err
	}
	if len(found) == 0 || found[0].Proc.P_stat == zombie {
		return Info{}, ErrGone
	}
	return describe(&found[0]), nil
}

func describe(k *unix.KinfoProc) Info {
	start := k.Proc.P_starttime
	return Info{
		ID:       ID{PID: int(k.Proc.P_pid), Started: fmt.Sprintf("%d.%06d", start.Sec, start.Usec)},
		Parent:   int(k.Eproc.Ppid),
		Group:    int(k.Eproc.Pgid),
		Terminal: max(int(k.Eproc.Tdev), 0),
		InFront:  k.Eproc.Pgid == k.Eproc.Tpgid,
		Program:  unix.ByteSliceToString(k.Proc.P_comm[:]),
	}
}

// arguments returns a process's arguments. The kernel gives their count, the program's path, padding,
// and then the arguments.
func arguments(pid int) []string {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := int(binary.NativeEndian.Uint32(data))
	return words[:min(len(words), count)]
}

func all() []Info {
	found, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	infos := make([]Info, len(found))
	for i := range found {
		infos[i] = describe(&found[i])
	}
	return infos
}
