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

// grace is how long a program gets to end by itself.
const grace = 3 * time.Second

func (l *Launcher) end(ctx context.Context, a core.End) error {
	session, err := core.Ask(ctx, l.Hub, core.FindSession{Session: a.Session})
	if err != nil {
		return err
	}
	l.mu.Lock()
	h := l.of(session.ID)
	busy := h != nil && h.busy
	if h != nil {
		h.busy = true
	}
	l.mu.Unlock()
	switch {
	case busy:
		return core.NewMessage("launch.busy")
	case h != nil:
		l.tearDown(h)
	case session.Live():
		return core.NewMessage("launch.notOurs")
	}
	l.forget(func(other *hosted) bool { return other == h || other.Lost && other.Session == session.ID })
	return l.removeWorktree(context.WithoutCancel(ctx), session.Hosting.Worktree)
}

// tearDown ends what still runs of a terminal, and its session.
func (l *Launcher) tearDown(h *hosted) terminal.Exit {
	exit := l.clear(h)
	l.report(h, core.Event{Kind: core.SessionEnded})
	return exit
}

func (l *Launcher) clear(h *hosted) terminal.Exit {
	l.mu.Lock()
	hangUp := h.hangUp
	seen := h.seen
	family := h.family
	l.mu.Unlock()
	if hangUp != nil {
		hangUp()
	}
	// The group of a process that ended while nobody watched may be another's by now.
	if seen || !h.Runner.Ended() {
		process.End(append(process.Family(h.Runner.ID), family...), grace)
	}
	_ = os.Remove(l.socketOf(h.Hosting)) // only a server that was killed leaves one
	return l.hostOf(h.Hosting).Remove(context.WithoutCancel(l.Lifetime), h.Terminal.Terminal)
}

// report tells of the session that is in a terminal, unless that has gone on elsewhere.
func (l *Launcher) report(h *hosted, events ...core.Event) {
	l.mu.Lock()
	id := h.Session
	l.mu.Unlock()
	if session := l.Hub.Session(id); session == nil || session.Hosting.Terminal != h.Terminal.Terminal {
		return
	}
	for i := range events {
		events[i].Session, events[i].At = id, time.Now()
	}
	_, _ = l.Hub.Report(events...) // fails only when Skerry is stopping
}

// exited sees to a program that has ended by itself. One that was killed, as at a shutdown, can be brought back.
func (l *Launcher) exited(h *hosted) {
	exit := l.clear(h)
	agent := l.Agents.Named(h.Agent)
	killed := exit.Status < 0 || slices.Contains([]int{129, 137, 143}, exit.Status)
	l.mu.Lock()
	record := l.Store.Record(h.Session)
	l.mu.Unlock()
	_, resumes := agent.(adapter.Launcher)
	lost := killed && resumes && record != nil && record.Native != ""
	events := []core.Event{{Kind: core.SessionEnded}}
	if (exit.Status != 0 || h.Structured) && (h.seen || !killed) {
		events = append(events, core.Event{Kind: core.Warned, Warning: exitMessage(agent.Identity().Label, exit)})
	} else if lost {
		events = append(events, core.Event{Kind: core.Warned, Warning: core.NewMessage("lost.note")})
	}
	l.report(h, events...)
	l.mu.Lock()
	if lost {
		h.Lost = true
		h.busy = false
		l.save(h)
	}
	l.mu.Unlock()
	l.forget(func(other *hosted) bool { return other == h && !h.Lost })
}

func (l *Launcher) forgetLost(context.Context, core.ForgetLost) error {
	l.forget(func(h *hosted) bool { return h.Lost })
	return nil
}

// forget drops terminals, and tells screens of those that are lost.
func (l *Launcher) forget(match func(*hosted) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var lost []core.LostSession
	for id, h := range l.hosted {
		record := l.Store.Record(h.Session)
		if match(h) || h.Lost && (record == nil || record.Live()) {
			delete(l.hosted, id)
			_ = l.Store.DeleteTerminal(id) // it is then found gone at the next start
		} else if h.Lost {
			lost = append(lost, core.LostSession{Session: h.Session, Title: cmp.Or(record.Title, record.Project)})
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
