package window

import (
	"skerry/core"
	"skerry/ui/present/triage"
	"skerry/ui/views/history"
	"skerry/ui/widgets"
)

func (v *View) newHistory() *history.Page {
	return history.New(history.Host{
		Env:      v.env,
		Palette:  v.palette,
		Canvas:   v.canvas,
		Open:     func(session string) { v.pick(session, true) },
		Commands: v.pastCommands,
		Report:   v.report,
	})
}

// pastCommands gives what can be done with a session in History, where the list's single keys do not work.
// Resuming also turns to the session.
func (v *View) pastCommands(s core.Session, not core.DisabledReasons) []widgets.Command {
	commands := v.sessionCommands(s, not)
	for i, command := range commands {
		commands[i].Keys = ""
		if command.Label == triage.Resume.Label() {
			commands[i].Run = func() {
				command.Run()
				v.Open(Place{Tab: Sessions, Session: s.ID, Typing: true})
			}
		}
	}
	return commands
}
