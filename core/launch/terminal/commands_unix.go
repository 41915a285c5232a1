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

// Help runs a command line if it is one of those, and gives its exit status.
func Help(args []string) (status int, ran bool) {
	home := paths.Home(os.Getenv(paths.HomeVariable))
	switch {
	case len(args) == 2 && args[0] == becomeCommand:
		fmt.Fprintln(os.Stderr, become(home, args[1]))
		return 127, true
	case len(args) == 3 && args[0] == recordCommand:
		recorder := &recording.Recorder{Folder: home.Recordings(), ID: args[1], Size: func() (size core.Size) {
			size.Columns, size.Rows = pty.SizeOf(args[2])
			return size
		}}
		defer recorder.Close()
		_, _ = io.Copy(recorder, os.Stdin) // until the terminal has gone
		return 0, true
	}
	return 0, false
}

// become replaces this process with a terminal's program. That does not learn of tmux, whose server holds the other agents too.
func become(home paths.Home, id string) error {
	spec, err := os.ReadFile(specFile(home, id))
	var program Program
	if err == nil {
		err = errors.Join(os.Remove(specFile(home, id)), gob.NewDecoder(bytes.NewReader(spec)).Decode(&program))
	}
	if err == nil {
		err = os.Chdir(program.Folder)
	}
	if err != nil {
		return err
	}
	env := append(
		shell.Without(program.Env, "TERM", "COLORTERM", "PWD"),
		"TERM="+os.Getenv("TERM"),
		"COLORTERM=truecolor",
		"PWD="+program.Folder,
	)
	return core.NewMessage("terminal.cannotRun", "Program", program.Args[0], "Cause", pty.Become(program.Args, env))
}
