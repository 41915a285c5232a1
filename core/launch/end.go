package launch

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/launch/terminal"
	"skerry/core/worktree"
	"skerry/platform/files"
	"skerry/platform/process"
)

// endGrace is how long a program gets to end by itself.
const endGrace = 3 * time.Second

func (l *Launcher) end(ctx context.Context, a core.End) error {
	session, err := core.Ask(ctx, l.Hub, core.FindSession{Session: a.Session})
	if err != nil {
		return err
	}
	l.mu.Lock()
	term := l.terminalOf(session.ID)
	busy := term != nil && term.busy
	if term != nil {
		term.busy = true
	}
	l.mu.Unlock()
	switch {
	case busy:
		return core.NewMessage("launch.busy")
	case term != nil:
		l.tearDown(term)
	case session.Live():
		return core.NewMessage("launch.notOurs")
	}
	l.forget(func(other *hostedTerminal) bool { return other == term || other.Lost && other.Session == session.ID })
	return l.removeWorktree(context.WithoutCancel(ctx), session.Hosting.Worktree)
}

// tearDown ends what still runs of a terminal, and its session.
func (l *Launcher) tearDown(term *hostedTerminal) terminal.Exit {
	exit := l.stopTerminal(term)
	l.report(term, core.Event{Kind: core.SessionEnded})
	return exit
}

func (l *Launcher) stopTerminal(term *hostedTerminal) terminal.Exit {
	l.mu.Lock()
	hangUp := term.disconnect
	seen := term.seenAlive
	family := term.family
	l.mu.Unlock()
	if hangUp != nil {
		hangUp()
	}
	// The group of a process that ended while nobody watched may be another's by now.
	if seen || !term.Runner.Ended() {
		process.End(append(process.Family(term.Runner.ID), family...), endGrace)
	}
	_ = os.Remove(l.socketOf(term.Hosting)) // only a server that was killed leaves one
	return l.hostOf(term.Hosting).Remove(context.WithoutCancel(l.Lifetime), term.Terminal.Terminal)
}

// report tells of the session that is in a terminal, unless that has gone on elsewhere.
func (l *Launcher) report(term *hostedTerminal, events ...core.Event) {
	l.mu.Lock()
	id := term.Session
	l.mu.Unlock()
	if session := l.Hub.Session(id); session == nil || session.Hosting.Terminal != term.Terminal.Terminal {
		return
	}
	for i := range events {
		events[i].Session, events[i].At = id, time.Now()
	}
	_, _ = l.Hub.Report(events...) // fails only when Skerry is stopping
}

// handleExit sees to a program that has ended by itself. One that was killed, as at a shutdown, can be brought back.
func (l *Launcher) handleExit(term *hostedTerminal) {
	exit := l.stopTerminal(term)
	agent := l.Agents.Named(term.Agent)
	killed := exit.Status < 0 || slices.Contains([]int{129, 137, 143}, exit.Status)
	l.mu.Lock()
	record := l.Store.Record(term.Session)
	l.mu.Unlock()
	_, resumes := agent.(adapter.Launcher)
	lost := killed && resumes && record != nil && record.Native != ""
	events := []core.Event{{Kind: core.SessionEnded}}
	if (exit.Status != 0 || term.Structured) && (term.seenAlive || !killed) {
		events = append(events, core.Event{Kind: core.Warned, Warning: exitMessage(agent.Identity().Label, exit)})
	} else if lost {
		events = append(events, core.Event{Kind: core.Warned, Warning: core.NewMessage("lost.note")})
	}
	l.report(term, events...)
	l.mu.Lock()
	if lost {
		term.Lost = true
		term.busy = false
		l.save(term)
	}
	l.mu.Unlock()
	l.forget(func(other *hostedTerminal) bool { return other == term && !term.Lost })
}

func (l *Launcher) forgetLost(context.Context, core.ForgetLost) error {
	l.forget(func(term *hostedTerminal) bool { return term.Lost })
	return nil
}

// forget drops terminals, and tells screens of those that are lost.
func (l *Launcher) forget(match func(*hostedTerminal) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var lost []core.LostSession
	for id, term := range l.terminals {
		record := l.Store.Record(term.Session)
		if match(term) || term.Lost && (record == nil || record.Live()) {
			delete(l.terminals, id)
			_ = l.Store.DeleteTerminal(id) // it is then found gone at the next start
		} else if term.Lost {
			lost = append(lost, core.LostSession{Session: term.Session, Title: cmp.Or(record.Title, record.Project)})
		}
	}
	slices.SortFunc(lost, func(a, b core.LostSession) int { return strings.Compare(a.Title+a.Session, b.Title+b.Session) })
	l.Hub.SetLostSessions(lost)
}

// removeWorktree removes a session's worktree, unless that would lose work.
func (l *Launcher) removeWorktree(ctx context.Context, w core.Worktree) error {
	if w.Path == "" || !files.Exists(w.Path) {
		return nil
	}
	host := l.Login.Host()
	removed, err := worktree.Remove(ctx, host, w, l.Hub.Latest().Sessions)
	if removed {
		l.Hub.HistoryChanged()
	}
	return err
}
