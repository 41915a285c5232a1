package gemini

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/lazy"
	"skerry/platform/pane"
)

// How the pane's title starts in each state. The folder's name follows.
const (
	readyTitle   = "◇  Ready"
	workingTitle = "✦"
	silentTitle  = "⏲"
	askingTitle  = "✋  Action Required"
)

var (
	dialogCounter = lazy.Regexp(`(?m)\b\d+ of \d+\s*│?\s*$`)
	firstChoice   = lazy.Regexp(`1\.\s+Allow once`)
	layout        = lazy.Regexp(`[\s│─╭╮╰╯]+`)
)

func readPrompt(screen pane.Screen) (draft string, found bool) {
	draft, found = program.TextInBox(screen, "─▄▀", ">")
	if strings.HasPrefix(draft, "Type your message or @path/to/file") {
		draft = ""
	}
	return draft, found && strings.HasPrefix(screen.Title, readyTitle)
}

// Shows implements [adapter.KeyApprover]. Parallel calls ask in another order than their hooks, and are numbered.
func (Agent) Shows(ctx context.Context, session core.Session, call core.Call) bool {
	screen, err := program.PaneOf(session).Look(ctx)
	text := screen.Whole
	start := strings.LastIndex(text, "\n╭")
	picks := firstChoice.FindAllStringIndex(text, -1)
	if err != nil || !strings.HasPrefix(screen.Title, askingTitle) || start < 0 || len(picks) == 0 ||
		picks[len(picks)-1][0] < start ||
		dialogCounter.MatchString(text[start:]) {
		return false
	}
	// A dialog has a heading, and then what it is about in a box of its own.
	heading, body, _ := strings.Cut(text[start+len("\n╭"):], "╭")
	body, _, _ = strings.Cut(body, "╰")
	body = layout.ReplaceAllString(body, "")
	if call.Command != "" {
		return body == layout.ReplaceAllString(call.Command, "")
	}
	if len(call.Changes) != 1 || !strings.Contains(heading, filepath.Base(call.Changes[0].Path)) {
		return false
	}
	for line := range strings.Lines(call.Changes[0].Diff) {
		if strings.ContainsAny(line[:1], "+-") && !strings.Contains(body, layout.ReplaceAllString(line[1:], "")) {
			return false
		}
	}
	return true
}

// Type implements [adapter.KeyApprover]. Its "No" has no fixed number, so a refusal is Esc, which ends the turn.
func (a Agent) Type(ctx context.Context, session core.Session, call core.Call, d core.Decision) error {
	if !a.Shows(ctx, session, call) {
		return errors.New("the pane shows something else")
	}
	return program.PaneOf(session).Press(ctx, map[bool]string{true: "1", false: "Escape"}[d.Verdict == core.Allowed])
}
