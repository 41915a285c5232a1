package awake

import (
	"context"
	"os"
	"strconv"

	"skerry/platform/process"
)

// Hold keeps the machine awake until release is called or this process ends. A closed lid still puts it to sleep.
func Hold(string) (release func(), err error) {
	command := process.Command(context.Background(), "/usr/bin/caffeinate", "-i", "-w", strconv.Itoa(os.Getpid()))
	if err := command.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}, nil
}
