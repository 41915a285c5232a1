package hook

import (
	"os"
	"sync"
	"syscall"
	"time"

	"skerry/platform/paths"
)

// mcpServer returns the path of the MCP server, which a file in Skerry's folder holds.
func mcpServer(hook string) (string, error) {
	home, err := paths.FindFromHook(hook)
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(home.MCP())
	return string(program), err
}

func (t *timedFile) Read(p []byte) (int, error) { return t.beforeDeadline(t.file.Read, p) }

func (t *timedFile) Write(p []byte) (int, error) { return t.beforeDeadline(t.file.Write, p) }

// beforeDeadline runs a transfer in a goroutine, which is abandoned if it misses the deadline.
func (t *timedFile) beforeDeadline(transfer func([]byte) (int, error), p []byte) (int, error) {
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = transfer(p)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-time.After(time.Until(t.deadline)):
		return 0, os.ErrDeadlineExceeded
	}
}

// watchParent returns a function that reports whether the hook's parent process has ended. The parent is looked up only
// at the first call, because the lookup lists every process.
func watchParent() (gone func() bool) {
	parent := sync.OnceValues(func() (syscall.Handle, error) {
		return syscall.OpenProcess(syscall.SYNCHRONIZE, false, uint32(os.Getppid()))
	})
	return func() bool {
		handle, err := parent()
		state, _ := syscall.WaitForSingleObject(handle, 0)
		return err == nil && state == syscall.WAIT_OBJECT_0
	}
}
