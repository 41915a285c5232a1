//go:build !cgo

// Package desktop runs Skerry's windows. Without cgo there are none.
package desktop

import (
	"context"
	"os"
	"path/filepath"

	"skerry/core"
	"skerry/platform/paths"
	"skerry/platform/process"
)

// CheckDisplay always gives an error, since this program cannot show windows. On Windows, the console program starts
// the windowed program beside it, and gives [core.ErrShownElsewhere].
func CheckDisplay() error {
	self, _ := paths.Beside("")
	windowed, _ := paths.Beside(paths.WindowedFile)
	if windowed == self || filepath.Base(windowed) == paths.ProgramFile {
		return core.NewMessage("error.headless")
	}
	if err := process.Detach(windowed, os.Args[1:]...); err != nil {
		return err
	}
	return core.ErrShownElsewhere
}

// Run fails, as [CheckDisplay] does.
func Run(context.Context, core.Client) error { return core.NewMessage("error.headless") }
