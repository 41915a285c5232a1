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

// openConversation waits for the server, opens the conversation and gives it the task.
func (l *Launcher) openConversation(term *hostedTerminal, j *job, facts core.Facts) error {
	for deadline := time.Now().Add(serverTime); !files.Exists(l.socketOf(term.Hosting)); time.Sleep(pollEvery) {
		if term.Runner.Ended() {
			return errExited
		}
		if time.Now().After(deadline) || l.Lifetime.Err() != nil {
			return core.NewMessage(
				"launch.noServer",
				"Agent",
				j.agent.Identity().Label,
				"Output",
				strings.TrimSpace(l.hostOf(term.Hosting).Screen(l.Lifetime, term.Terminal.Terminal)),
			)
		}
	}
	conversation, err := l.connect(term, j.agent, j.LaunchSpec, facts)
	if err == nil && j.Task != "" {
		err = conversation.Say(l.Lifetime, j.Task, j.Images)
	}
	if err != nil && process.EndsWithin(term.Runner.ID, startTime/4) {
		return errExited
	}
	return err
}

func (l *Launcher) connect(
	term *hostedTerminal,
	agent adapter.Agent,
	start adapter.LaunchSpec,
	facts core.Facts,
) (adapter.Conversation, error) {
	ctx, hangUp := context.WithCancel(l.Lifetime)
	sink := aliasingSink{Sink: l.Sink(agent, facts), launcher: l, agent: agent.Identity().Name, session: term.Session}
	conversation, err := agent.(adapter.ServerDriver).Converse(ctx, l.socketOf(term.Hosting), start, sink)
	if err != nil {
		hangUp()
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	term.conversation = conversation
	term.disconnect = hangUp
	l.background.Go(func() {
		defer hangUp()
		<-conversation.Done()
		l.mu.Lock()
		defer l.mu.Unlock()
		term.conversation = nil
	})
	return conversation, nil
}

// A aliasingSink makes a conversation that of the session which was started for it.
type aliasingSink struct {
	adapter.Sink
	launcher       *Launcher
	agent, session string
}

func (s aliasingSink) Tell(events ...core.Event) {
	if native := events[0].Facts.Native; native != "" && s.launcher.Store.SessionID(s.agent, native) != s.session {
		_ = s.launcher.Store.Alias(s.agent, native, s.session) // it holds for this run all the same
	}
	s.Sink.Tell(events...)
}
