package opencode

import (
	"context"
	"strings"
	"time"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/pane"
)

// menuTime is how long the menu of commands takes to close after Enter.
const menuTime = 600 * time.Millisecond

// RunCommand implements [adapter.CommandRunner]. Built-in commands run only from their menu, which a space would close.
// For other commands, Enter in that menu only completes the name, so a second Enter is needed.
func (Agent) RunCommand(ctx context.Context, session core.Session, command string) error {
	if err := program.Enter(ctx, session, readPrompt, command); err != nil {
		return err
	}
	time.Sleep(menuTime)
	terminal := program.PaneOf(session)
	screen, _ := terminal.Look(ctx) // the command may have ended the program
	if draft, found := readPrompt(screen); found && draft == command {
		return terminal.Press(ctx, "Enter")
	}
	return nil
}

// readPrompt reads the prompt if the cursor is on its last line. Under that line are a blank line, the model's name,
// and the foot of the bar that runs beside the prompt.
func readPrompt(screen pane.Screen) (draft string, found bool) {
	lines := strings.Split(screen.Whole, "\n")
	row := screen.CursorRow
	if row < 1 || row+3 >= len(lines) {
		return "", false
	}
	foot := lines[row+3]
	left, _, found := strings.Cut(foot, "╹")
	if !found || strings.TrimSpace(left) != "" {
		return "", false
	}
	// A wide terminal has a sidebar to the right of the foot.
	width := len(left) + 1 + strings.Count(foot, "▀")
	for _, line := range lines[row-1 : row+1] {
		letters := []rune(line)
		draft += strings.Trim(string(letters[:min(len(letters), width)]), "┃ ")
	}
	return draft, true
}
