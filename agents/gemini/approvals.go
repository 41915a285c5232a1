package gemini

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
	"skerry/platform/pane"
)

// Encode implements [adapter.Approver]. Only a question is ever held by a hook.
func (a Agent) Encode(call hookwire.Call, d core.Decision) hookwire.Reply {
	fields, _ := payload.Parse(call.Payload)
	return a.Refuse(tools.RefusalReason(fields, d))
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "deny", "reason": reason})
}

var (
	dialogCounter = lazy.Regexp(`(?m)\b\d+ of \d+\s*│?\s*$`)
	firstChoice   = lazy.Regexp(`1\.\s+Allow once`)
	layout        = lazy.Regexp(`[\s│─╭╮╰╯]+`)
)

// Shows implements [adapter.KeyApprover].
func (Agent) Shows(ctx context.Context, session core.Session, call core.Call) bool {
	screen, err := program.PaneOf(session).Look(ctx)
	if err != nil {
		return false
	}
	dialog, found := onlyDialog(screen)
	if !found {
		return false
	}
	// A dialog has a heading, and then the command or the diff in an inner box.
	heading, body, _ := strings.Cut(dialog, "╭")
	body, _, _ = strings.Cut(body, "╰")
	body = layout.ReplaceAllString(body, "")
	if call.Command != "" {
		return body == layout.ReplaceAllString(call.Command, "")
	}
	if len(call.Changes) != 1 || !strings.Contains(heading, filepath.Base(call.Changes[0].Path)) {
		return false
	}
	for line := range strings.Lines(call.Changes[0].Diff) {
		isChange := strings.ContainsAny(line[:1], "+-")
		if isChange && !strings.Contains(body, layout.ReplaceAllString(line[1:], "")) {
			return false
		}
	}
	return true
}

// onlyDialog returns the text of the open permission dialog, unless more dialogs are queued. The dialogs of parallel
// calls are numbered, and come in a different order from their hooks.
func onlyDialog(screen pane.Screen) (text string, found bool) {
	const corner = "\n╭"
	start := strings.LastIndex(screen.Whole, corner)
	if start < 0 || !strings.HasPrefix(screen.Title, askingTitle) {
		return "", false
	}
	text = screen.Whole[start+len(corner):]
	return text, firstChoice.MatchString(text) && !dialogCounter.MatchString(text)
}

// Type implements [adapter.KeyApprover]. The choice "No" has no fixed number, so a refusal presses Esc, which ends the
// turn.
func (a Agent) Type(ctx context.Context, session core.Session, call core.Call, d core.Decision) error {
	if !a.Shows(ctx, session, call) {
		return errors.New("the pane shows something else")
	}
	key := "Escape"
	if d.Verdict == core.Allowed {
		key = "1"
	}
	return program.PaneOf(session).Press(ctx, key)
}
