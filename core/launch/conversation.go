package launch

import (
	"context"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/process"
)

// converse waits for the server, opens the conversation and gives it the task.
func (l *Launcher) converse(h *hosted, j *job, facts core.Facts) error {
	for deadline := time.Now().Add(serverTime); !files.Exists(l.socketOf(h.Hosting)); time.Sleep(pollEvery) {
		if h.Runner.Ended() {
			return errExited
		}
		if time.Now().After(deadline) || l.Lifetime.Err() != nil {
			return core.NewMessage(
				"launch.noServer",
				"Agent",
				j.agent.Identity().Label,
				"Output",
				strings.TrimSpace(l.hostOf(h.Hosting).Screen(l.Lifetime, h.Terminal.Terminal)),
			)
		}
	}
	conversation, err := l.connect(h, j.agent, j.LaunchSpec, facts)
	if err == nil && j.Task != "" {
		err = conversation.Say(l.Lifetime, j.Task, j.Images)
	}
	if err != nil && process.EndsWithin(h.Runner.ID, startTime/4) {
		return errExited
	}
	return err
}

func (l *Launcher) connect(
	h *hosted,
	agent adapter.Agent,
	start adapter.LaunchSpec,
	facts core.Facts,
) (adapter.Conversation, error) {
	ctx, hangUp := context.WithCancel(l.Lifetime)
	sink := namingSink{Sink: l.Sink(agent, facts), launcher: l, agent: agent.Identity().Name, session: h.Session}
	conversation, err := agent.(adapter.ServerDriver).Converse(ctx, l.socketOf(h.Hosting), start, sink)
	if err != nil {
		hangUp()
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	h.conversation = conversation
	h.hangUp = hangUp
	l.working.Go(func() {
		defer hangUp()
		<-conversation.Done()
		l.mu.Lock()
		defer l.mu.Unlock()
		h.conversation = nil
	})
	return conversation, nil
}

// A namingSink makes a conversation that of the session which was started for it.
type namingSink struct {
	adapter.Sink
	launcher       *Launcher
	agent, session string
}

func (s namingSink) Tell(events ...core.Event) {
	if native := events[0].Facts.Native; native != "" && s.launcher.Store.SessionID(s.agent, native) != s.session {
		_ = s.launcher.Store.Alias(s.agent, native, s.session) // it holds for this run all the same
	}
	s.Sink.Tell(events...)
}
