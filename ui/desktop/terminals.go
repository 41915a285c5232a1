//go:build cgo

package desktop

import (
	"cmp"
	"errors"
	"os"

	"skerry/core"
	"skerry/platform/desk"
	"skerry/platform/focus"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
)

func terminalOf(session *core.Session) focus.Terminal {
	runner := session.Runner
	return focus.Terminal{
		PID:        runner.PID,
		TmuxSocket: runner.TmuxSocket,
		TmuxPane:   runner.TmuxPane,
		Tab:        runner.Tab,
		Folder:     cmp.Or(session.Root, session.Cwd),
	}
}

// jump brings up a session's terminal.
func (w *windows) jump(id string, done func(error)) {
	session := w.snapshot.Session(id)
	switch {
	case session == nil || !session.HasTerminal():
		done(core.NewMessage("jump.unknown"))
	case session.Hosting.Terminal != "":
		w.open(window.Place{Tab: window.Sessions, Session: id, Terminal: true, Typing: true})
	default:
		go func() {
			err := explainJump(terminalOf(session).Jump(w.env.Ctx))
			w.env.Do(func() { done(err) })
		}()
	}
}

// explainJump turns the error of a jump into a message for the user.
func explainJump(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, focus.ErrDetached):
		return core.NewMessage("jump.detached")
	case errors.Is(err, focus.ErrNotPermitted):
		return core.NewMessage("jump.automation")
	}
	return core.NewMessage("jump.noWindow")
}

// inFront reports whether the user is looking at a session's terminal, and whether at the session in any form.
// It can be slow, so do not call it from the loop.
func (w *windows) inFront(session *core.Session) (terminal, looking bool) {
	active := desk.ActivePID()
	if active != os.Getpid() {
		terminal = session.HasTerminal() && terminalOf(session).ShownBy(active)
		return terminal, terminal
	}
	doAndWait(w.env, func() {
		if w.shownAlone() {
			terminal = w.view.TerminalShown() == session.ID
			looking = w.view.ShownSession() == session.ID
		}
	})
	return terminal, looking
}

// copyTask puts a task on the clipboard, for an agent that cannot be started with one.
func (w *windows) copyTask() {
	widgets.Ask(w.env, core.TaskToCopy{}, func(task string, err error) {
		if err == nil {
			w.app.Clipboard().SetContent(task)
		}
	})
}
