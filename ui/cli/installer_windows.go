package cli

import (
	"path/filepath"

	"skerry/platform/paths"
	"skerry/platform/shell"
)

// installerCommands are the hidden commands that the installer runs.
// The installer cannot edit PATH itself, because its strings are too short to hold a long PATH.
type installerCommands struct {
	OnPath onPathCommand `cmd:"" hidden:""`
}

type onPathCommand struct {
	Change string `arg:"" enum:"add,remove"`
}

func (c onPathCommand) Run(*run) error {
	self, err := paths.Beside("")
	if err != nil {
		return err
	}
	return shell.SetOnPath(filepath.Dir(self), c.Change == "add")
}
