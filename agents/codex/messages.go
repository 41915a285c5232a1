package codex

import (
	"context"
	"slices"
	"strings"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/pane"
	"skerry/platform/process"
)

const (
	queueTimeout = 30 * time.Second
	// After Esc, Skerry looks for the prompt up to promptLooks times, with promptPause before each look.
	promptLooks = 10
	promptPause = 200 * time.Millisecond
)

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// ContextAtPrompt implements [adapter.MessageReceiver].
func (Agent) ContextAtPrompt(text string) hookwire.Reply {
	return payload.ContextOutput("UserPromptSubmit", text)
}

// ContextAtStart implements [adapter.StartContextReceiver].
func (Agent) ContextAtStart(text string) hookwire.Reply {
	return payload.ContextOutput("SessionStart", text)
}

// MostFollowUps implements [adapter.MessageReceiver]. Codex has no known cap, and this many are known to work.
func (Agent) MostFollowUps() int { return 11 }

func underDaemon(session core.Session) bool {
	return session.Runner.Shared && homeOf(session) != "" && files.Exists(daemonSocket(session))
}

// WhyNotWake implements [adapter.Waker].
func (a Agent) WhyNotWake(_ context.Context, host adapter.Host, session core.Session) *core.Message {
	if !session.Runner.Recognised || session.Runner.Unattended || homeOf(session) == "" {
		return core.NewMessage("talk.cannotReach")
	}
	if program.Find(host, a.Identity().Name, "codex") == "" {
		return core.NewMessage("talk.noProgram", "Agent", session.Label, "Name", session.Agent)
	}
	return nil
}

var keys = program.Keys{ReadPrompt: readPrompt}

// Wake implements [adapter.Waker]. It tries the pane, then the daemon, and last "codex queue", because the queue stays
// paused after a stop.
func (a Agent) Wake(ctx context.Context, host adapter.Host, session core.Session, text string) error {
	if !MayBeHidden(session) && keys.WhyNotWake(ctx, host, session) == nil {
		return keys.Wake(ctx, host, session, text)
	}
	if session.State != core.Done && underDaemon(session) {
		input := textInput(text)
		_, err := callDaemon(ctx, session, "turn/start", payload.Fields{"threadId": session.NativeID, "input": input})
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	path := program.Find(host, a.Identity().Name, "codex")
	command := process.Command(ctx, path, "queue", "--thread="+session.NativeID, "--message="+text)
	command.Env = append(slices.Clone(host.Environ), "CODEX_HOME="+homeOf(session))
	command.Dir = homeOf(session)
	command.WaitDelay = time.Second
	if output, err := command.CombinedOutput(); err != nil {
		return core.NewMessage("talk.queueFailed", "Cause", core.FirstLine(string(output)+"\n"+err.Error()))
	}
	return nil
}

// WhyNotStop implements [adapter.Stopper]. No hook can end a turn, and under the daemon the pane may be another
// session's.
func (Agent) WhyNotStop(session core.Session) *core.Message {
	switch {
	case session.Turn != "" && underDaemon(session):
		return nil
	case session.Runner.InPane():
		return nil
	}
	return core.NewMessage("talk.codexNoStop")
}

// Stop implements [adapter.Stopper]. Codex lets its commands run on after a turn, so they are ended too.
func (Agent) Stop(ctx context.Context, session core.Session) error {
	if !session.Runner.Shared {
		return stopInPane(ctx, session)
	}
	turn := payload.Fields{"threadId": session.NativeID, "turnId": session.Turn}
	if _, err := callDaemon(ctx, session, "turn/interrupt", turn); err != nil {
		return err
	}
	_, err := callDaemon(ctx, session, "thread/backgroundTerminals/clean", payload.Fields{"threadId": session.NativeID})
	return err
}

// stopInPane presses Esc, waits for the prompt, and types /stop if commands are still running.
func stopInPane(ctx context.Context, session core.Session) error {
	if err := keys.Stop(ctx, session); err != nil {
		return err
	}
	for range promptLooks {
		time.Sleep(promptPause)
		screen, err := program.PaneOf(session).Look(ctx)
		if _, atRest := readPrompt(screen); err == nil && !atRest {
			continue
		}
		if !strings.Contains(screen.Whole, "/stop to close") {
			return nil
		}
		return keys.RunCommand(ctx, session, "/stop")
	}
	return nil
}

// readPrompt returns what is typed at the prompt, if the cursor is there and no turn is under way.
// A draft's first line has a mark, and the others are indented.
func readPrompt(screen pane.Screen) (draft string, found bool) {
	if screen.CursorRow >= len(screen.Lines) {
		return "", false
	}
	top := screen.CursorRow
	for top > 0 && (screen.Lines[top] == "" || strings.HasPrefix(screen.Lines[top], " ")) {
		top--
	}
	draft, found = strings.CutPrefix(strings.Join(screen.Lines[top:screen.CursorRow+1], "\n"), "›")
	busy := busyTitle.MatchString(screen.Title) || strings.Contains(screen.Whole, "esc to interrupt)")
	return strings.TrimSpace(draft), found && !busy
}

// busyTitle matches the spinner that Codex puts in its pane's title during a turn.
var busyTitle = lazy.Regexp(`^\p{Braille}`)

// RunCommand implements [adapter.CommandRunner].
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	if MayBeHidden(session) {
		return core.NewMessage("command.unknown", "Agent", session.Label)
	}
	return keys.RunCommand(ctx, session, command)
}

// Preserves implements [adapter.TextPreserver]. Codex escapes a follow-up as XML.
func (Agent) Preserves(delivery adapter.DeliveryPath, text string) bool {
	switch delivery {
	case adapter.AsPrompt:
		return program.Pastable(text)
	case adapter.AsFollowUp:
		return len(text) <= core.MaxMessage && !strings.ContainsAny(text, "<>&")
	default:
		return len(text) <= core.MaxMessage
	}
}
