package focus

import (
	"bytes"
	"context"

	"skerry/platform/desk"
	"skerry/platform/process"
)

// raise selects the terminal with its app's script or, failing that, brings the app to the front.
func (t Terminal) raise(ctx context.Context, lineage []process.Info) error {
	app := MacAppOf(lineage, t.Folder)
	permitted := true
	if app.Script != nil {
		output, err := process.Command(ctx, "/usr/bin/osascript", app.Script...).CombinedOutput()
		if err == nil {
			return nil
		}
		permitted = !bytes.Contains(output, []byte("-1743")) // errAEEventNotPermitted
	}
	opened := t.open(ctx, app)
	switch {
	case !permitted:
		return ErrNotPermitted
	case !opened:
		return ErrNoWindow
	default:
		return nil
	}
}

// open brings an app to the front, and reports whether that worked. An editor with several windows is told the folder.
func (t Terminal) open(ctx context.Context, app MacApp) bool {
	if app.Bundle == "" {
		return false
	}
	windows := 0
	for w := range desk.Windows() {
		if w.PID == app.PID {
			windows++
		}
	}
	args := []string{"-a", app.Bundle}
	if app.Editor && windows > 1 && t.Folder != "" {
		args = append(args, t.Folder)
	}
	return process.Command(ctx, "/usr/bin/open", args...).Run() == nil
}
