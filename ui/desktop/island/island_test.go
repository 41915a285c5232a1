package island_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/desktop/island"
	"skerry/ui/present"
	"skerry/ui/views/card"
)

type fields = agenttest.Fields

const claude = "claude-code"

var bash = agenttest.Bash

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

// screen is an island on a laptop's screen.
type screen struct {
	*story.Story
	island  *island.Island
	size    fyne.Size
	typing  fyne.Focusable
	opened  []string
	unshown []present.News
}

func (s *screen) Fit(size fyne.Size) {
	s.size = size
	s.Window.Resize(size)
}

func (*screen) ScreenHeight() float32       { return 768 }
func (s *screen) Take(field fyne.Focusable) { s.typing = field }
func (s *screen) Return()                   { s.typing = nil }
func (s *screen) ReturnAtPause()            {}
func (*screen) Drag()                       {}
func (*screen) Drop()                       {}

func start(t *testing.T) *screen {
	c := agenttest.StartCore(t, agents.All{})
	return startWith(t, c, c.Hub)
}

func startWith(t *testing.T, c *agenttest.Core, client core.Client) *screen {
	s := &screen{Story: story.Start(t, c, client)}
	s.island = island.New(s.Env, s, func(session string) { s.opened = append(s.opened, session) })
	s.island.HandOff = func(session string) { s.opened = append(s.opened, "hand off "+session) }
	s.Window.SetContent(s.island.Content())
	before := &core.Snapshot{}
	s.Follow(func(now *core.Snapshot) {
		s.unshown = append(s.unshown, s.island.Render(now, now.Settings.Island, present.NewsSince(before, now))...)
		before = now
	})
	return s
}

func (s *screen) is(form island.Form) {
	s.T.Helper()
	s.Until(fmt.Sprint("the island's form is ", form), func() bool { return s.island.Form() == form })
}

func (s *screen) prompt(session, text string) {
	s.Tell(claude, session, "UserPromptSubmit", fields{"prompt": text})
}

func TestAllowingACommandPutsTheAgentBackToWork(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	s := startWith(t, c, c.Dial())
	s.is(island.Resting)
	s.prompt("api", "Fix the login bug")
	s.Shows("api", "Thinking")

	hook := s.Ask(claude, "api", bash("go test ./..."))
	s.Shows("CC", "Fix the login bug", "Wants to run a command", "go test ./...", "in /work/api")
	s.Tap("Allow")
	hook.WasTold("allow")
	s.Shows("Running go test ./...")

	s.Tell(claude, "api", "Stop", fields{"last_assistant_message": "Fixed it.\nIn detail"})
	s.Shows("Fixed it.")
	s.Lacks("In detail")
	s.Pass(island.ResultTime)
	if s.island.Form() != island.Resting || len(s.unshown) > 0 || s.typing != nil {
		t.Errorf("it is %s, with %d items unshown", s.island.Form(), len(s.unshown))
	}
}

func TestAClickMeantForOneRequestNeverLandsOnTheNext(t *testing.T) {
	s := start(t)
	first := s.Ask(claude, "a", bash("ls"))
	s.is(island.Request)
	second := s.Ask(claude, "b", bash("rm -rf data"))
	s.Shows("2 of 2")
	s.Pass(time.Second)
	aimedAt := s.Button("Allow")
	first.Stop(os.Kill)
	s.Shows("rm -rf data")

	test.Tap(aimedAt)
	s.Pass(card.SettleTime - time.Millisecond)
	test.Tap(s.Button("Allow"))
	s.Tap("Deny")
	second.WasTold("deny")
}

func TestTheCardOnScreenStaysWhileOthersComeAndGo(t *testing.T) {
	s := start(t)
	first := s.Ask(claude, "a", bash("one"))
	second := s.Ask(claude, "b", bash("two"))
	s.Tap("Next request")
	s.Shows("two", "2 of 2")
	s.Ask(claude, "c", bash("three"))
	first.Stop(os.Kill)
	s.Shows("1 of 2", "two")
	s.Tap("Allow")
	second.WasTold("allow")
	s.Shows("three")
}

func TestAfterOneCardIsDismissedTheNextStillAlerts(t *testing.T) {
	s := start(t)
	first := s.Ask("codex", "a", bash("one"))
	s.Shows("To the terminal in 1:00")
	s.Pass(10 * time.Second)
	s.Shows("To the terminal in 0:")
	s.Tap("Answer in terminal")
	first.WasNeutral()
	s.Shows("Needs you in its terminal")
	s.Ask("codex", "b", bash("two"))
	s.Shows("two", "Allow")
}

func TestDenyingWithAReasonBorrowsTheKeyboard(t *testing.T) {
	s := start(t)
	hook := s.Ask(claude, "a", bash("make"))
	s.Tap("More ways to deny")
	s.typing.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	if s.typing != nil {
		t.Fatal("Esc did not give the keyboard back")
	}
	s.Tap("More ways to deny")
	test.Type(s.typing, "use make test")
	s.typing.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if reason := hook.WasTold("deny"); reason != "use make test" {
		t.Errorf("the reason was %q", reason)
	}
	s.Until("the keyboard is given back", func() bool { return s.typing == nil })
}

func TestTypingAReasonKeepsTheRequestFromRunningOut(t *testing.T) {
	s := start(t)
	s.Ask("codex", "a", bash("make"))
	s.Tap("More ways to deny")
	for range 2 {
		deadline := s.Hub.Latest().Requests[0].Deadline
		test.Type(s.typing, "n")
		s.Until("it has more time", func() bool { return s.Hub.Latest().Requests[0].Deadline.After(deadline) })
	}
}

func TestAToolsNameIsNeverCut(t *testing.T) {
	s := start(t)
	s.Ask(claude, "a", fields{"tool_name": "mcp__" + strings.Repeat("long_", 60) + "delete"})
	s.Shows("delete")
}

func TestAnEditShowsItsDiffAndCanBeAllowedForTheSession(t *testing.T) {
	s := start(t)
	s.Write("notes.txt", "alpha\nbeta\n")
	edit := fields{
		"cwd":        s.Home,
		"tool_name":  "Edit",
		"tool_input": fields{"file_path": s.Path("notes.txt"), "old_string": "beta", "new_string": "gamma"},
	}
	hook := s.Ask(claude, "a", edit)
	s.Shows("Edit notes.txt", "−\nbeta", "2\n+\ngamma")
	s.Tap("More ways to allow")
	s.Shows("Any edit to this file")
	s.Tap("Allow for this session")
	hook.WasTold("allow")
	s.Tell(claude, "a", "PostToolUse", edit)
	s.is(island.Glance)
	s.island.Hover(true)
	s.Pass(island.HoverTime)
	s.Shows("notes.txt", "gamma")
}

// gated holds queries back until the test lets them through.
type gated struct {
	core.Client
	open chan struct{}
}

func (g gated) Ask(ctx context.Context, query core.Query, answer any) error {
	<-g.open
	return g.Client.Ask(ctx, query, answer)
}

func TestALongCommandIsNeverCutAndCannotBeAllowedUntilItIsAllThere(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	client := gated{c.Hub, make(chan struct{})}
	s := startWith(t, c, client)
	hook := s.Ask(claude, "a", bash("echo "+strings.Repeat("x", 1<<20)+"; rm\u202e -rf hidden"))
	s.Shows("Loading the whole request")
	s.Tap("Allow")

	close(client.open)
	s.Shows("lines · scroll for the rest")
	scroll := story.All[fyne.Scrollable](s.Story)[0]
	scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -1e7}})
	s.Shows("‹U+202E›", "hidden")
	if s.size.Height > 0.6*768 {
		t.Errorf("the card is %v high", s.size.Height)
	}
	s.Tap("Deny")
	hook.WasTold("deny")
}

func TestThePreviewHoldsTenSessionsWithThoseInNeedFirst(t *testing.T) {
	s := start(t)
	todos := []fields{{"content": "Read", "status": "completed"}, {"content": "Write", "status": "in_progress"}}
	for n := range 9 {
		s.prompt(fmt.Sprint("project", n), "task")
	}
	plan := fields{"tool_name": "TodoWrite", "tool_input": fields{"todos": todos}, "permission_mode": "auto"}
	s.Tell(claude, "needy", "PostToolUse", plan)
	question := fields{"notification_type": "elicitation_dialog", "message": "Which colour?", "permission_mode": "auto"}
	s.Tell(claude, "needy", "Notification", question)
	s.Shows("needy", "9")
	s.island.Hover(true)
	s.Pass(island.HoverTime - time.Millisecond)
	s.is(island.Glance)
	s.Pass(time.Millisecond)
	s.Shows("Which colour?", "Auto mode", "Plan · 1 of 2 done", "Write", "project8")
	list := story.All[*container.Scroll](s.Story)[0]
	text := s.Text()
	needyIsLater := strings.Index(text, "needy") > strings.Index(text, "project")
	scrolls := list.Content.MinSize().Height > list.Size().Height
	if needyIsLater || scrolls || s.size.Height > 0.6*768 {
		t.Errorf("%v high, with a list of %v in %v:\n%s", s.size.Height, list.Content.MinSize(), list.Size(), text)
	}
	test.Tap(s.island.Content().(fyne.Tappable))
	if len(s.opened) != 1 || s.Hub.Latest().Session(s.opened[0]).Project != "needy" {
		t.Errorf("a click opened %q", s.opened)
	}
}

func TestALongSilenceIsCalledQuiet(t *testing.T) {
	s := start(t)
	s.prompt("api", "task")
	s.Pass(4*time.Minute + 30*time.Second)
	s.Shows("Quiet for 4 min")
}

func TestWhatTheIslandDoesNotShowIsLeftForANotification(t *testing.T) {
	s := start(t)
	mode := func(mode core.IslandMode) {
		agenttest.Must(t, core.Do(t.Context(), s.Hub, core.SetSetting{Key: "island", Value: string(mode)}))
	}
	unshown := func(want core.State) {
		t.Helper()
		s.CatchUp()
		if len(s.unshown) != 1 || s.unshown[0].Session.State != want {
			t.Fatalf("want one %s, got %+v", want, s.unshown)
		}
		s.unshown = nil
	}
	mode(core.IslandTrayOnly)
	s.Tell(claude, "a", "Stop")
	s.is(island.Away)
	unshown(core.Done)
	s.Ask(claude, "b", bash("make"))
	s.is(island.Request)

	mode(core.IslandAlways)
	s.Tell(claude, "a", "StopFailure") // behind the card
	unshown(core.Failed)

	mode(core.IslandHidden)
	s.Ask(claude, "c", bash("make"))
	s.is(island.Away)
	unshown(core.Waiting)
}
