package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// adapt hides the console window. It also runs a batch file's target in place of the batch file,
// because cmd would read an argument, such as a task, as commands.
func adapt(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if kind := strings.ToLower(filepath.Ext(command.Path)); kind != ".cmd" && kind != ".bat" {
		return
	}
	batch, _ := os.ReadFile(command.Path) // an unreadable batch file fails to start anyway
	folder := filepath.Dir(command.Path)
	target := ShimTarget(string(batch))
	switch {
	case strings.EqualFold(filepath.Ext(target), ".exe"):
		command.Path = filepath.Join(folder, target)
		command.Args[0] = command.Path
	case target != "":
		command.Path, command.Err = exec.LookPath(filepath.Join(folder, "node.exe"))
		if command.Err != nil {
			command.Path, command.Err = exec.LookPath("node.exe")
		}
		command.Args = append([]string{command.Path, filepath.Join(folder, target)}, command.Args[1:]...)
	case slices.ContainsFunc(command.Args[1:], specialToCmd):
		command.Err = fmt.Errorf("%s is a batch file, which would read its arguments as commands", command.Path)
	}
}

func specialToCmd(arg string) bool { return strings.ContainsAny(arg, "\"%!^&|<>()\r\n") }

// Detach starts a program that outlives this process and its terminal.
func Detach(program string, args ...string) error {
	command := exec.Command(program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
	return command.Start()
}

// setApart keeps the console window hidden, as [Command] has it.
func setApart(command *exec.Cmd) {
	command.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
}

// stop always uses force, since only closing its console can ask a process to leave.
func stop(pid int, _ bool) {
	if handle, err := windows.OpenProcess(windows.PROCESS_TERMINATE, false, uint32(pid)); err == nil {
		_ = windows.TerminateProcess(handle, 1)
		_ = windows.CloseHandle(handle)
	}
}
