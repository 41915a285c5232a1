//go:build !darwin

package focus

import (
	"context"
	"path/filepath"
	"slices"

	"skerry/platform/desk"
	"skerry/platform/process"
)

// raise activates a window of the nearest process in lineage that has any.
func (t Terminal) raise(_ context.Context, lineage []process.Info) error {
	var owners []int
	for _, p := range lineage {
		if p.Program != "explorer" { // Windows Explorer has started everything, and its windows show folders
			owners = append(owners, p.PID)
		}
	}
	windows := slices.Collect(desk.Windows())
	window, found := desk.Choose(windows, desk.Title, owners, uintptr(t.Tab.Window), filepath.Base(t.Folder))
	if !found {
		return ErrNoWindow
	}
	desk.Activate(window)
	return nil
}
