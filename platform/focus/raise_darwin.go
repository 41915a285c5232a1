package focus

import (
	"bytes"
	"context"

	"skerry/platform/desk"
	"skerry/platform/process"
)

func (t Terminal) raise(ctx context.Context, lineage []process.Info) (err error) {
	app := MacAppOf(lineage, t.Folder)
	if app.Script != nil {
		said, failed := process.Command(ctx, "/usr/bin/osascript", app.Script...).CombinedOutput()
		if failed == nil {
			return nil
		} else if bytes.Contains(said, []byte("-1743")) { // errAEEventNotPermitted
			err = ErrNotPermitted
		}
	}
	args := []string{"-a", app.Bundle}
	windows := 0
	for w := range desk.Windows() {
		if w.PID == app.PID {
			windows++
		}
	}
	if app.Editor && windows > 1 && t.Folder != "" {
		args = append(args, t.Folder)
	}
	if (app.Bundle == "" || process.Command(ctx, "/usr/bin/open", args...).Run() != nil) && err == nil {
		return ErrNoWindow
	}
	return err
}
