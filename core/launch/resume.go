package launch

import (
	"context"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/worktree"
	"skerry/platform/files"
)

func (l *Launcher) resume(ctx context.Context, a core.Resume) error {
	session, err := core.Ask(ctx, l.Hub, core.FindSession{Session: a.Session})
	if err != nil {
		return err
	}
	choices := l.Store.Remembered().Choices[session.Agent]
	choices.Model = ""
	choices.Mode = ""
	choices.Arguments = "" // they were for another conversation
	if session.Hosting.Terminal != "" {
		choices.Raw = !session.Hosting.Structured
		choices.NoRemote = session.Link == ""
	}
	l.mu.Lock()
	twice := l.resuming[session.ID] || l.terminalOf(session.ID) != nil
	for _, term := range l.terminals {
		if term.Session == session.ID {
			choices = term.Choices
		}
	}
	if !twice {
		l.resuming[session.ID] = true
		defer func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			delete(l.resuming, session.ID)
		}()
	}
	l.mu.Unlock()
	switch _, resumes := l.Agents.Named(session.Agent).(adapter.Launcher); {
	case twice || session.Live():
		return core.NewMessage("launch.stillRunning")
	case !resumes || session.Native == "":
		return core.NewMessage("launch.cannotResume", "Agent", session.Label)
	}
	if session.Relation(core.Reviewing).Session != "" {
		choices.Mode = core.ReviewMode
	}
	tree := session.Hosting.Worktree
	if tree.Path != "" && !files.Exists(tree.Path) {
		if err := worktree.Restore(ctx, l.Login.Host(), tree); err != nil {
			return err
		}
	}
	j, err := l.prepare(session.Agent, session.Cwd, choices, session.Facts)
	if err != nil {
		return err
	}
	j.session, j.Resume, j.Name, j.worktree = session.ID, session.Native, nameOf(session.Title, session.Project), tree
	if err := l.start(&j); err != nil {
		return err
	}
	l.forget(func(term *hostedTerminal) bool { return term.Lost && term.Session == session.ID })
	return nil
}
