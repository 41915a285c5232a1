package claudecode

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/lazy"
	"skerry/platform/pane"
	"skerry/platform/process"
)

const (
	// After a key, the screen is read every lookPause, at most maxLooks times, until it shows the key's effect.
	lookPause = 100 * time.Millisecond
	maxLooks  = 40
	// maxPresses is more than there are modes, or rows in the menu of models.
	maxPresses = 16
)

var (
	// models are aliases, which stand for the latest model of each family.
	models = []string{"opus", "fable", "sonnet", "haiku"}
	// usualModes are the modes that need no flag at the start.
	usualModes = []string{"default", "acceptEdits", "plan", "auto"}
	// modeOfWords has the modes by the words that show them under the prompt.
	modeOfWords = map[string]string{
		"manual mode": "default", "accept edits": "acceptEdits", "plan mode": "plan", "auto mode": "auto",
		"bypass permissions": core.NeverAsksMode,
	}
	modeLine = lazy.Regexp(`(?:⏸|⏵⏵) ([a-z ]+?) on\b`)
	// markedRow matches the marked row of a numbered menu, and captures its number and its first column.
	markedRow = lazy.Regexp(`(?m)^ +❯ +(\d+)\. (\S+(?: [^\s✔]+)*)`)
)

// SwitchMenu implements [adapter.Switcher]. Claude Code can stop asking only if it was started with leave to do so.
func (Agent) SwitchMenu(session core.Session) core.SwitchMenu {
	menu := core.SwitchMenu{Models: models, Modes: slices.Clone(usualModes)}
	mayBypass := session.Mode == core.NeverAsksMode
	if lineage, _ := process.Lineage(session.Runner.PID); len(lineage) > 0 {
		mayBypass = mayBypass || slices.ContainsFunc(lineage[0].Args, allowsBypass)
	}
	if mayBypass {
		menu.Modes = append(menu.Modes, core.NeverAsksMode)
	}
	return menu
}

func allowsBypass(arg string) bool {
	flags := []string{core.NeverAsksMode, "--dangerously-skip-permissions", "--allow-dangerously-skip-permissions"}
	return slices.Contains(flags, strings.TrimPrefix(arg, "--permission-mode="))
}

// SwitchMode implements [adapter.Switcher]. Shift+Tab goes round the modes, so if the wanted one is not among them the
// session comes back to the mode that it had.
func (a Agent) SwitchMode(ctx context.Context, session core.Session, mode string) (string, error) {
	terminal := program.PaneOf(session)
	screen, err := terminal.Look(ctx)
	first := shownMode(screen)
	if err != nil {
		return "", err
	}
	current := first
	for presses := 0; current != mode; presses++ {
		if current == "" || presses == maxPresses || presses > 0 && current == first {
			return current, core.NewMessage("switch.notTaken", "Agent", session.Label)
		}
		if why := a.WhyNotWake(ctx, adapter.Host{}, session); why != nil { // in a dialog, Shift+Tab would approve
			return current, why
		}
		screen, err = press(ctx, terminal, "BTab", func(s pane.Screen) bool {
			shown := shownMode(s)
			return shown != "" && shown != current
		})
		if err != nil {
			return shownMode(screen), notTaken(err, session)
		}
		current = shownMode(screen)
	}
	return current, nil
}

// shownMode returns the mode that is named under the prompt, or "".
func shownMode(screen pane.Screen) string {
	footer := screen.Whole[strings.LastIndex(screen.Whole, "\n──")+1:]
	matches := modeLine.FindAllStringSubmatch(footer, -1)
	if len(matches) == 0 {
		return ""
	}
	return modeOfWords[matches[len(matches)-1][1]]
}

// SwitchModel implements [adapter.Switcher]. It uses the menu's key for "this session only", because /model with a name
// would also change the default in the user's settings.
func (a Agent) SwitchModel(ctx context.Context, session core.Session, model string) error {
	if err := a.RunCommand(ctx, session, "/model"); err != nil {
		return err
	}
	terminal := program.PaneOf(session)
	err := pickModel(ctx, terminal, model)
	if screen, _ := terminal.Look(ctx); err != nil && inModelMenu(screen) {
		err = errors.Join(err, terminal.Press(ctx, "Escape"))
	}
	return notTaken(err, session)
}

// pickModel moves to a model in the menu that /model has opened, and takes it.
func pickModel(ctx context.Context, terminal pane.Pane, model string) error {
	screen, err := await(ctx, terminal, inModelMenu)
	for presses := 0; err == nil; presses++ {
		number, name := marked(screen)
		if strings.EqualFold(name, model) {
			break
		}
		if presses == maxPresses {
			return errNoEffect
		}
		screen, err = press(ctx, terminal, "Down", func(s pane.Screen) bool {
			next, _ := marked(s)
			return inModelMenu(s) && next != number
		})
	}
	if err != nil {
		return err
	}
	screen, err = press(ctx, terminal, "s", func(s pane.Screen) bool { return atPrompt(s) || warnsOfCache(s) })
	if err == nil && warnsOfCache(screen) {
		_, err = press(ctx, terminal, "Enter", atPrompt)
	}
	return err
}

// marked returns the number and the name of the last marked row on a screen.
func marked(screen pane.Screen) (number, name string) {
	rows := markedRow.FindAllStringSubmatch(screen.Whole, -1)
	if len(rows) == 0 {
		return "", ""
	}
	last := rows[len(rows)-1]
	return last[1], last[2]
}

func atPrompt(screen pane.Screen) bool {
	_, found := readPrompt(screen)
	return found
}

func inModelMenu(screen pane.Screen) bool {
	number, _ := marked(screen)
	return number != "" && !atPrompt(screen) && strings.Contains(screen.Footer(), "s to use this session only")
}

// warnsOfCache reports whether Claude Code asks only because the new model has to read the conversation again.
// A question from one of the user's own hooks is left for the user.
func warnsOfCache(screen pane.Screen) bool {
	_, answer := marked(screen)
	isAboutCache := strings.Contains(screen.Whole, "Your next response will be slower")
	return isAboutCache && !atPrompt(screen) && strings.HasPrefix(answer, "Yes, switch to ")
}

var errNoEffect = errors.New("the screen did not change as expected")

// notTaken words errNoEffect for the user, and returns any other error as it is.
func notTaken(err error, session core.Session) error {
	if errors.Is(err, errNoEffect) {
		return core.NewMessage("switch.notTaken", "Agent", session.Label)
	}
	return err
}

// press presses a key, and returns the screen once it shows the key's effect.
func press(ctx context.Context, terminal pane.Pane, key string, shows func(pane.Screen) bool) (pane.Screen, error) {
	if err := terminal.Press(ctx, key); err != nil {
		return pane.Screen{}, err
	}
	return await(ctx, terminal, shows)
}

func await(ctx context.Context, terminal pane.Pane, shows func(pane.Screen) bool) (screen pane.Screen, err error) {
	for range maxLooks {
		time.Sleep(lookPause)
		screen, err = terminal.Look(ctx)
		if err != nil || shows(screen) {
			return screen, err
		}
	}
	return screen, errNoEffect
}
