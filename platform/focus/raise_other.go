//go:build !darwin

package focus

import (
	"context"
	"path/filepath"
	"slices"

	"skerry/platform/desk"
	"skerry/platform/process"
)

func (t Terminal) raise(_ context.Context, lineage []process.Info) error {
	var owners []int
	for _, p := range lineage {
		if p.Program != "explorer" { // it has started everything, and its windows are folders
			owners = append(owners, p.PID)
		}
	}
	window, found := desk.Choose(
		slices.Collect(desk.Windows()),
		desk.Title,
		owners,
		uintptr(t.Tab.Window),
		filepath.Base(t.Folder),
	)
	if !found {
		return ErrNoWindow
	}
	desk.Activate(window)
	return nil
}
