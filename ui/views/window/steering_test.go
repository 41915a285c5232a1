package window_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/termview"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
)

// withClaudeDone starts a core with a finished session of Claude Code, whose program saves its arguments.
func withClaudeDone(t *testing.T) *agenttest.Core {
	c := agenttest.StartCore(t, agents.All{})
	c.Script("claude", `printf '%s|' "$@" > "$HOME/args"; cat`)
	c.Commit("api")
	actor := c.Actor("claude-code", "author", "api")
	actor.Prompt("Paint the fence")
	actor.Finish("Half is painted.")
	return c
}

func openAuthor(t *testing.T, c *agenttest.Core, client core.Client) (*story.Story, *window.View) {
	s := story.Start(t, c, client)
	view := show(s, hostOf(s), window.Sessions)
	s.CatchUp()
	view.Open(window.Place{Tab: window.Sessions, Session: c.Session("author").ID})
	return s, view
}

// runFromPalette runs the first command that the palette finds for some words.
func runFromPalette(s *story.Story, words string) {
	s.CatchUp()
	s.Shortcut(fyne.KeyK)
	s.Type(words)
	s.Press(fyne.KeyReturn)
}

func untilTerminalShows(s *story.Story, text string) {
	s.T.Helper()
	s.Until("the terminal shows "+text, func() bool {
		s.Pass(time.Second)
		lives := story.All[*termview.View](s)
		return len(lives) == 1 && strings.Contains(lives[0].Text(), text)
	})
}

func TestAShellOpensInTheSessionsFolderAndLivesOnOutOfSight(t *testing.T) {
	c := withClaudeDone(t)
	s, view := openAuthor(t, c, c.Dial())
	s.Tap("Shell")
	s.Until("the shell has a prompt", func() bool {
		s.Pass(time.Second)
		shown := story.All[*termview.View](s)
		return len(shown) == 1 && strings.TrimSpace(shown[0].Text()) != ""
	})
	s.Type("bird=gannet; echo in-${PWD##*/}")
	s.Press(fyne.KeyReturn)
	untilTerminalShows(s, "in-api")
	if view.TerminalShown() != "" || len(c.Hub.Latest().Sessions) != 1 {
		t.Error("the shell counts as the agent's terminal, or as a session")
	}
	s.Tap("Conversation")
	s.Shows("Half is painted.")
	s.Tap("Shell")
	untilTerminalShows(s, "in-api")
	s.Type("echo a-$bird")
	s.Press(fyne.KeyReturn)
	untilTerminalShows(s, "a-gannet")
	s.Type("exit")
	s.Press(fyne.KeyReturn)
	s.Shows("The shell has ended")
	if recordings, _ := filepath.Glob(c.Path(".skerry/recordings/*")); len(recordings) > 0 {
		t.Error("the shell was recorded")
	}
}

func TestASessionIsForkedFromThePaletteAndAnUnreachableOneSaysWhyItCannotSwitch(t *testing.T) {
	c := withClaudeDone(t)
	s, _ := openAuthor(t, c, c.Dial())
	runFromPalette(s, "Change the mode…")
	s.Shows("not running in tmux")
	s.Tap("Close")
	runFromPalette(s, "Fork the")
	s.Tap("Forked from another session")
	s.Button("Forked to a new session")
	if got := c.Read("args"); !strings.Contains(got, "--resume|author|--fork-session|--session-id|") {
		t.Errorf("the fork got %s", got)
	}
}

// switchable stands in for a session whose terminal can be reached.
type switchable struct {
	core.Client
	switched chan core.Switch
}

func (c switchable) Ask(ctx context.Context, query core.Query, answer any) error {
	if menu, asked := answer.(*core.SwitchMenu); asked {
		*menu = core.SwitchMenu{Models: []string{"opus", "haiku"}, Modes: []string{"plan", core.NeverAsksMode}}
		return nil
	}
	return c.Client.Ask(ctx, query, answer)
}

func (c switchable) Send(ctx context.Context, command core.Command) error {
	if action, isSwitch := command.Action.(core.Switch); isSwitch {
		c.switched <- action
		return nil
	}
	return c.Client.Send(ctx, command)
}

func TestAModeThatNeverAsksIsSentOnlyAfterItsOwnConfirmation(t *testing.T) {
	c := withClaudeDone(t)
	client := switchable{Client: c.Dial(), switched: make(chan core.Switch, 4)}
	s, _ := openAuthor(t, c, client)
	runFromPalette(s, "Change the mode…")
	s.Tap("Never asks")
	s.Shows("act without asking?")
	s.Press(fyne.KeyReturn)
	s.Lacks("act without asking?")
	runFromPalette(s, "Change the model")
	s.Tap("haiku")
	if got := <-client.switched; got.Model != "haiku" || got.Mode != "" {
		t.Errorf("it sent %+v", got)
	}
	runFromPalette(s, "Change the mode…")
	s.Tap("Never asks")
	s.Tap("Stop asking")
	if got := <-client.switched; got.Mode != core.NeverAsksMode || !got.Confirmed {
		t.Errorf("it sent %+v", got)
	}
}

func TestWorkGoesToAFreshSessionOfTheSameAgentWithAnInstructionAModelAndAModeInASmallWindow(t *testing.T) {
	c := withClaudeDone(t)
	s, _ := openAuthor(t, c, c.Dial())
	s.Window.Resize(fyne.NewSize(800, 560))
	runFromPalette(s, "Hand off")
	s.Tap("Claude Code, afresh")
	s.Field("An instruction of your own, if you like").SetText("Use green.")
	s.Tap("Choose a model")
	s.Tap("sonnet")
	s.Tap("Mode")
	s.Tap("Never asks")
	s.Shows("without asking you", "of 23 KB")
	if button := widgets.AreaOf(s.Button("Hand off")); button.At.Y+button.Size.Height > 540 {
		t.Errorf("the button is at %+v", button)
	}
	s.Tap("Mode")
	s.Tap("Plan mode")
	s.Lacks("without asking you")
	s.Tap("Hand off")
	s.Button("Took over from Claude Code")
	trusted, _, _ := strings.Cut(c.Read("args"), core.BriefMark)
	if !strings.Contains(trusted, "--model|sonnet|--permission-mode|plan|") || !strings.Contains(trusted, "Use green.") {
		t.Errorf("before the brief it got %s", trusted)
	}
}
