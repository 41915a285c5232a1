package program

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/lazy"
	"skerry/platform/pane"
)

const keyPause = 300 * time.Millisecond

// PaneOf gives the tmux pane that a session's agent says that it is in.
func PaneOf(session core.Session) pane.Pane {
	return pane.Pane{Socket: session.Runner.TmuxSocket, ID: session.Runner.TmuxPane, Owner: session.Runner.ID}
}

// An PromptReader gives what is typed at an agent's prompt, if the screen shows that, at rest and with no dialog.
type PromptReader func(screen pane.Screen) (draft string, found bool)

// Keys stops and wakes an agent in its tmux pane.
type Keys struct {
	ReadPrompt PromptReader
	// Escapes is how many it takes to stop, if more than one.
	Escapes int
}

// Unstoppable implements [adapter.Stopper].
func (Keys) Unstoppable(session core.Session) *core.Message {
	if !session.Runner.InPane() {
		return core.NewMessage("talk.noPane")
	}
	return nil
}

// Stop implements [adapter.Stopper]. With vim keys on, one more Esc leaves insert mode first.
func (k Keys) Stop(ctx context.Context, session core.Session) error {
	terminal := PaneOf(session)
	screen, err := terminal.Look(ctx)
	if err == nil && inInsertMode.MatchString(screen.Footer()) {
		err = terminal.Press(ctx, "Escape")
		time.Sleep(2 * keyPause) // or Gemini CLI takes the two for one key
		// That may have stopped it too, and at rest another would open a menu.
		after, _ := terminal.Look(ctx)
		if _, atRest := k.ReadPrompt(after); atRest {
			return err
		}
	}
	for press := 0; err == nil && press < max(k.Escapes, 1); press++ {
		if press > 0 {
			time.Sleep(keyPause)
		}
		err = terminal.Press(ctx, "Escape")
	}
	return err
}

// How agents with vim keys show their mode, under the prompt.
var (
	inInsertMode = lazy.Regexp(`-- INSERT|\[INSERT\]|Vim: Insert`)
	inNormalMode = lazy.Regexp(`-- NORMAL|\[NORMAL\]|Vim: Normal`)
)

// Asleep implements [adapter.Waker]. Enter would approve an open dialog, or send the user's half-typed draft.
func (k Keys) Asleep(ctx context.Context, _ adapter.Host, session core.Session) *core.Message {
	if k.Unstoppable(session) != nil {
		return core.NewMessage("talk.cannotWake")
	}
	screen, err := PaneOf(session).Look(ctx)
	if err != nil {
		return core.MessageOf(err)
	}
	if draft, found := k.ReadPrompt(screen); !found || draft != "" && !isReturnedPrompt(draft, session) {
		return core.ErrPaneBusy
	}
	return nil
}

// isReturnedPrompt reports whether a draft is only the prompt that was stopped before its reply, and so is in the timeline.
func isReturnedPrompt(draft string, session core.Session) bool {
	return session.State == core.Idle && draft != "" && draft == session.Task
}

// preparePrompt puts a prompt into insert mode, and empties one that has been given back.
// In normal mode, Qwen Code sends the label of a long paste in place of its text.
func (k Keys) preparePrompt(ctx context.Context, session core.Session) error {
	terminal := PaneOf(session)
	screen, err := terminal.Look(ctx)
	if err != nil {
		return err
	}
	draft, found := k.ReadPrompt(screen)
	if !found || draft != "" && !isReturnedPrompt(draft, session) {
		return core.ErrPaneBusy
	}
	var keys []string
	if inNormalMode.MatchString(screen.Footer()) {
		keys = append(keys, "i")
	}
	if draft != "" {
		keys = append(keys, "C-e", "C-u")
	}
	for _, key := range keys {
		if err := terminal.Press(ctx, key); err != nil {
			return err
		}
		time.Sleep(keyPause)
	}
	// With vim keys on, Qwen Code has no key that clears a line.
	screen, err = terminal.Look(ctx)
	if left, _ := k.ReadPrompt(screen); err == nil && isReturnedPrompt(left, session) {
		err = terminal.Press(ctx, slices.Repeat([]string{"BSpace"}, utf8.RuneCountInString(left))...)
		time.Sleep(keyPause)
	}
	return err
}

// Wake implements [adapter.Waker].
func (k Keys) Wake(ctx context.Context, _ adapter.Host, session core.Session, text string) error {
	if err := k.preparePrompt(ctx, session); err != nil {
		return err
	}
	return Submit(ctx, session, k.ReadPrompt, text)
}

// RunCommand implements [adapter.CommandRunner].
func (k Keys) RunCommand(ctx context.Context, session core.Session, command string) error {
	return k.Wake(ctx, adapter.Host{}, session, command)
}

// Preserves implements [adapter.TextPreserver].
func (Keys) Preserves(delivery adapter.DeliveryPath, text string) bool {
	return delivery != adapter.AsPrompt || Pastable(text)
}

// Submit is [Enter] with a space after the text. That closes any menu of completions, which would take the key.
func Submit(ctx context.Context, session core.Session, input PromptReader, text string) error {
	return Enter(ctx, session, input, text+" ")
}

// Enter pastes text into an agent's prompt and enters it, unless that holds a draft or a dialog is open.
func Enter(ctx context.Context, session core.Session, input PromptReader, text string) error {
	screen, err := PaneOf(session).Look(ctx)
	if err != nil {
		return err
	}
	if draft, found := input(screen); !found || draft != "" {
		return core.ErrPaneBusy
	}
	return PaneOf(session).Submit(ctx, text, func(screen pane.Screen) bool {
		draft, found := input(screen)
		return found && draft != ""
	})
}

// vimHint matches what an empty prompt shows while vim keys are on.
var vimHint = lazy.Regexp(`^Press '\w+' for (INSERT|NORMAL) mode[^\n]*$`)

// TextInBox gives the text between a screen's last two lines that start with one of edges, if it starts with mark.
func TextInBox(screen pane.Screen, edges, mark string) (text string, found bool) {
	var rules []int
	lines := strings.Split(screen.Whole, "\n")
	for i, line := range lines {
		if letters := []rune(
			strings.TrimSpace(line),
		); len(letters) > 10 &&
			!slices.ContainsFunc(letters[:4], func(r rune) bool { return !strings.ContainsRune(edges, r) }) {
			rules = append(rules, i)
		}
	}
	if len(rules) < 2 {
		return "", false
	}
	from := rules[len(rules)-2] + 1
	to := rules[len(rules)-1]
	text = strings.TrimPrefix(strings.TrimSpace(strings.Join(screen.Lines[from:to], "\n")), mark)
	text = strings.TrimSpace(strings.ReplaceAll(text, "\u200b", ""))
	if vimHint.MatchString(text) {
		text = ""
	}
	return text, strings.HasPrefix(strings.TrimSpace(lines[from]), mark)
}
