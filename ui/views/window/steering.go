package window

import (
	"skerry/core"
	"skerry/ui/widgets"
)

// steeringCommands gives the ways to change how a session goes on.
func (r *reader) steeringCommands(core.Session, core.DisabledReasons) []widgets.Command { return nil }
