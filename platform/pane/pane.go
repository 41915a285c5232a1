// Package pane looks at a tmux pane and types into it.
package pane

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"skerry/platform/lazy"
	"skerry/platform/process"
)

const (
	tmuxTime = 2 * time.Second
	// pastePause is the wait before Enter, because programs take an Enter right after a paste for a part of the paste.
	pastePause = 300 * time.Millisecond
	maxLooks   = 10
)

// Errors about a pane's state.
var (
	ErrNotInFront = errors.New("the agent is not in front in its tmux pane")
	ErrNotTaken   = errors.New("the text was pasted into its terminal, but it was not safe to press Enter")
)

var (
	paneID = lazy.Regexp(`^%\d+$`)
	style  = lazy.Regexp(`\x1b\[([\d;:]*)m|\x1b\][^\x1b\a]*(?:\x1b\\|\a)`)
)

// A Pane is the tmux pane in which the process Owner runs.
type Pane struct {
	Socket, ID string
	Owner      process.ID
}

// A Screen is what a pane shows.
type Screen struct {
	Lines     []string // without dim text, which is how programs draw hints
	Whole     string
	CursorRow int
	Title     string
}

// Footer returns the last three lines that are drawn, where programs show their mode.
func (s Screen) Footer() string {
	lines := strings.Split(strings.TrimSpace(s.Whole), "\n")
	return strings.Join(lines[max(len(lines)-3, 0):], "\n")
}

// tmux runs a tmux command with this input, and returns its output.
func (p Pane) tmux(ctx context.Context, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, tmuxTime)
	defer cancel()
	command := process.Command(ctx, "tmux", append([]string{"-u", "-S", p.Socket}, args...)...)
	command.Stdin = strings.NewReader(input)
	command.WaitDelay = tmuxTime
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("tmux: %w", err)
	}
	return string(output), nil
}

// check makes sure that keys would reach the owner and nothing else: not a shell, an editor, copy mode or other panes.
func (p Pane) check(ctx context.Context) (cursorRow int, err error) {
	if !paneID.MatchString(p.ID) {
		return 0, ErrNotInFront
	}
	const format = "#{pane_pid} #{pane_in_mode} #{pane_synchronized} #{cursor_y}"
	state, err := p.tmux(ctx, "", "display-message", "-p", "-t", p.ID, format)
	if err != nil {
		return 0, err
	}
	var panePID, inMode, synchronised int
	_, _ = fmt.Sscan(state, &panePID, &inMode, &synchronised, &cursorRow)
	if inMode != 0 || synchronised != 0 || !p.ownerInFront(panePID) {
		return 0, ErrNotInFront
	}
	return cursorRow, nil
}

// ownerInFront reports whether the owner still runs under the pane's first process, and gets the keys
// of that process's terminal.
func (p Pane) ownerInFront(panePID int) bool {
	lineage, _ := process.Lineage(p.Owner.PID)
	at := slices.IndexFunc(lineage, func(info process.Info) bool { return info.PID == panePID })
	if at < 0 {
		return false
	}
	owner := lineage[0]
	return owner.ID == p.Owner && owner.Terminal == lineage[at].Terminal && owner.InFront
}

// Look returns the pane's screen, if the owner is in front.
func (p Pane) Look(ctx context.Context) (Screen, error) {
	row, err := p.check(ctx)
	if err != nil {
		return Screen{}, err
	}
	drawn, err := p.tmux(ctx, "", "capture-pane", "-p", "-e", "-t", p.ID)
	return Screen{
		Lines:     strings.Split(withoutHints(drawn), "\n"),
		Whole:     style.ReplaceAllString(drawn, ""),
		CursorRow: row,
		Title:     p.Title(ctx),
	}, err
}

// Title returns the title that the pane's program has set, or "".
func (p Pane) Title(ctx context.Context) string {
	if !paneID.MatchString(p.ID) {
		return ""
	}
	title, _ := p.tmux(ctx, "", "display-message", "-p", "-t", p.ID, "#{pane_title}")
	return title
}

// withoutHints returns captured text without its styles, and without dim text except for that text's newlines.
func withoutHints(drawn string) string {
	var text strings.Builder
	dim := false
	from := 0
	copyTo := func(end int) {
		if part := drawn[from:end]; dim {
			text.WriteString(strings.Repeat("\n", strings.Count(part, "\n")))
		} else {
			text.WriteString(part)
		}
	}
	for _, match := range style.FindAllStringSubmatchIndex(drawn, -1) {
		copyTo(match[0])
		from = match[1]
		if match[2] >= 0 {
			dim = dimAfter(strings.Split(drawn[match[2]:match[3]], ";"), dim)
		}
	}
	copyTo(len(drawn))
	return text.String()
}

// dimAfter reports whether text is dim after these SGR codes, given whether it was dim before.
func dimAfter(codes []string, dim bool) bool {
	for _, code := range codes {
		switch code {
		case "38", "48", "58": // a colour, which tmux writes last
			return dim
		case "2":
			dim = true
		case "", "0", "22":
			dim = false
		}
	}
	return dim
}

// Press sends keys, by their tmux names.
func (p Pane) Press(ctx context.Context, keys ...string) error {
	if _, err := p.check(ctx); err != nil {
		return err
	}
	_, err := p.tmux(ctx, "", append([]string{"send-keys", "-t", p.ID}, keys...)...)
	return err
}

// Submit pastes text, and presses Enter once ready is true of the screen.
func (p Pane) Submit(ctx context.Context, text string, ready func(Screen) bool) error {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1 // a control character could end the paste, and the rest would be keys
		}
		return r
	}, text)
	buffer := "skerry-" + rand.Text()
	_, err := p.tmux(ctx, text,
		"load-buffer", "-b", buffer, "-", ";",
		"paste-buffer", "-p", "-d", "-b", buffer, "-t", p.ID)
	if err != nil {
		return err
	}
	for range maxLooks {
		time.Sleep(pastePause)
		screen, err := p.Look(ctx)
		if err != nil {
			return err
		}
		if ready(screen) {
			return p.Press(ctx, "Enter")
		}
	}
	return ErrNotTaken
}
