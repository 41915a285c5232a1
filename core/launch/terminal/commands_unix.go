//go:build unix

package terminal

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"

	"skerry/core"
	"skerry/core/launch/recording"
	"skerry/platform/paths"
	"skerry/platform/pty"
	"skerry/platform/shell"
)

// RunHiddenCommand runs args if they are one of the hidden commands that tmux calls, and returns the
// command's exit status.
func RunHiddenCommand(args []string) (status int, ran bool) {
	home := paths.Home(os.Getenv(paths.HomeVariable))
	switch {
	case len(args) == 2 && args[0] == becomeCommand:
		fmt.Fprintln(os.Stderr, become(home, args[1]))
		return 127, true
	case len(args) == 3 && args[0] == recordCommand:
		record(home, args[1], args[2])
		return 0, true
	}
	return 0, false
}

// record writes the output of a terminal, which tmux pipes to this process, until the terminal has gone.
func record(home paths.Home, id, tty string) {
	size := func() core.Size {
		columns, rows := pty.SizeOf(tty)
		return core.Size{Columns: columns, Rows: rows}
	}
	recorder := &recording.Recorder{Folder: home.Recordings(), ID: id, Size: size}
	defer recorder.Close()
	_, _ = io.Copy(recorder, os.Stdin)
}

// become replaces this process with a terminal's program, and returns only if that fails.
// The program gets none of tmux's variables, because the same tmux server also holds the other agents.
func become(home paths.Home, id string) error {
	program, err := takeSpec(specFile(home, id))
	if err != nil {
		return err
	}
	if err := os.Chdir(program.Folder); err != nil {
		return err
	}
	env := shell.Without(program.Env, "TERM", "COLORTERM", "PWD")
	env = append(env, "TERM="+os.Getenv("TERM"), "COLORTERM=truecolor", "PWD="+program.Folder)
	err = pty.Become(program.Args, env)
	return core.NewMessage("terminal.cannotRun", "Program", program.Args[0], "Cause", err)
}

// takeSpec reads the file that describes a terminal's program, and removes the file.
func takeSpec(path string) (Program, error) {
	spec, err := os.ReadFile(path)
	if err != nil {
		return Program{}, err
	}
	removeErr := os.Remove(path)
	var program Program
	decodeErr := gob.NewDecoder(bytes.NewReader(spec)).Decode(&program)
	return program, errors.Join(removeErr, decodeErr)
}
