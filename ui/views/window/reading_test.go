package window_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// useTool plays a tool of Claude Code from its start to its end. With a verdict, the tool asks first and gets that.
func useTool(s *story.Story, tool string, input fields, verdict func(request string) core.Action) {
	call := fields{"tool_name": tool, "tool_input": input}
	id := fields{"tool_use_id": core.NewID()}
	s.Tell("claude-code", "api", "PreToolUse", call, id)
	if verdict != nil {
		asking := s.Ask("claude-code", "api", call)
		agenttest.Must(s.T, s.Core.Do(verdict(asking.Request)))
		asking.Wait()
	}
	s.Tell("claude-code", "api", "PostToolUse", call, id)
}

func allowIt(request string) core.Action { return core.Allow{Request: request} }

func TestToolsFoldIntoALineThatOpensAndEachActionIsListedOnce(t *testing.T) {
	s := open(t, window.Sessions)
	s.Tell("claude-code", "api", "UserPromptSubmit", fields{"prompt": "Fix it"})
	useTool(s, "Read", fields{"file_path": "/a.go"}, nil)
	useTool(s, "Read", fields{"file_path": "/b.go"}, nil)
	useTool(s, "Bash", fields{"command": "make all"}, allowIt)
	s.Tell("claude-code", "api", "PreToolUse", agenttest.Bash("sleep 9"), fields{"tool_use_id": "last"})
	s.Shows("You\n", "Read 2 files, ran 1 command", "1 allowed")
	s.TapText("Running sleep 9")
	s.Lacks("make all")
	s.TapText("Read 2 files")
	s.Shows("Ran make all", "Allowed")
	if strings.Count(s.Text(), "make all") != 1 {
		t.Errorf("it shows:\n%s", s.Text())
	}
	s.Tell("claude-code", "api", "PostToolUse", agenttest.Bash("sleep 9"), fields{"tool_use_id": "last"})
	s.Shows("ran 2 commands", "Ran make all", "Ran sleep 9")
	s.TapText("Read 2 files")
	s.Lacks("make all")
}

func TestAnswersAreInWordsAndAnApprovedPlanOpensAsADocument(t *testing.T) {
	s := open(t, window.Sessions)
	s.Tell("claude-code", "api", "UserPromptSubmit", fields{"prompt": "Fix it"})
	questions := []fields{{"question": "Which colour?"}, {"question": "Which size?"}}
	useTool(s, "AskUserQuestion", fields{"questions": questions}, func(request string) core.Action {
		return core.Answer{Request: request, Answers: []string{"Blue", "Large"}}
	})
	useTool(s, "ExitPlanMode", fields{"plan": "# Paint it\n\n- [ ] Buy **brushes**"}, allowIt)
	s.Shows("Which colour?", "Blue\n", "Which size?", "Large\n", "Plan: Paint it", "Allowed")
	s.Lacks("AskUserQuestion")
	s.TapText("Plan: Paint it")
	s.Shows("\nbrushes\n")
	s.Lacks("**")
}

func TestASearchResultInAFoldedRunIsOpenedAndMarked(t *testing.T) {
	s := open(t, window.Sessions)
	s.Tell("claude-code", "api", "UserPromptSubmit", fields{"prompt": "Feed the birds"})
	useTool(s, "Bash", fields{"command": "ls"}, nil)
	useTool(s, "Bash", fields{"command": "cd shed\nfetch sardines"}, nil)
	s.Tell("claude-code", "api", "SessionEnd")
	s.Tell("codex", "web", "UserPromptSubmit", fields{"prompt": "Other work"})
	submit(s.Field("Search everything"), "SARDINES")
	s.Pass(time.Second)
	s.Shows("Ran ls")
	isTitle := func(text *widgets.Text) bool { return text.String() == "Feed the birds" }
	if !slices.ContainsFunc(story.All[*widgets.Text](s), isTitle) {
		t.Error("the header has no title")
	}
	tone := theme.Mix(theme.Dark.Background, theme.Dark.Amber, 0.4)
	s.Until("the word is marked", func() bool {
		for _, mark := range story.All[*canvas.Rectangle](s) {
			if mark.FillColor == tone {
				return true
			}
		}
		return false
	})
}

func TestALongRunDoesNotHideThePromptBeforeIt(t *testing.T) {
	s := open(t, window.Sessions)
	events := []core.Event{{Kind: core.Prompted, Session: "s", At: s.Now(), Text: "Task\nat the very start"}}
	for n := range 400 {
		call := core.Call{ID: fmt.Sprint(n), Kind: core.CallRead, Target: fmt.Sprint("file", n)}
		events = append(events,
			core.Event{Kind: core.ToolStarted, Session: "s", At: s.Now(), Call: call},
			core.Event{Kind: core.ToolFinished, Session: "s", At: s.Now(), Call: call})
	}
	_, err := s.Hub.Report(events...)
	agenttest.Must(t, err)
	s.Shows("at the very start", "Read 400 files")
}

func TestHistoryIsFilteredOverAllOfItAndWorksFromTheKeyboard(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StorePast(800)
	c := box.StartCore(agents.All{})
	c.Tell("claude-code", "web", "UserPromptSubmit", fields{"prompt": "Web work"})
	c.Tell("claude-code", "web", "SessionEnd")
	s, _ := openOn(t, c, window.History)
	s.Shows("Web work", "Past session 1\n", "Yesterday")
	s.Lacks("Machine")
	s.Tap("Time")
	s.Tap("Before that")
	s.Shows("Past session 7")
	s.Lacks("Past session 1\n")
	s.Tap("Agent")
	s.Tap("Claude Code")
	s.Shows("No session that has ended fits")
	s.Tap("Show all sessions")
	s.Shows("Web work")
	s.Tap("Project")
	s.Tap("api")
	s.Shows("Past session 1\n")

	s.Window.Canvas().Focus(s.Button("Past session 1"))
	s.Press(fyne.KeyDown, fyne.KeyP)
	s.Until("it is pinned", func() bool {
		pinned := agenttest.Query(c, core.PinnedHistory{})
		return len(pinned) == 1 && pinned[0].Title == "Past session 2"
	})
	s.Press(fyne.KeyEnd, fyne.KeyReturn) // which shows more
	s.Press(fyne.KeyA)
	s.Shows("Rename")
	s.Press(fyne.KeyEscape, fyne.KeyHome, fyne.KeyReturn)
	s.Shows("This session has ended.")
}

func TestTodayHasEachProjectsOutcomesAndLeavesOutTheTestRequest(t *testing.T) {
	s, view := openOn(t, agenttest.StartCore(t, agents.All{}), window.Settings)
	s.Tap("Send a test request")
	s.Until("it is open", func() bool { return len(s.Hub.Latest().Requests) == 1 })
	agenttest.Must(t, s.Core.Do(allowIt(s.Hub.Latest().Requests[0].ID)))
	s.Shows("Your answer came back")
	good := s.Actor("claude-code", "good", "api")
	good.Prompt("Paint")
	good.Write("fence.txt", "white")
	good.Finish("Painted.")
	bad := s.Actor("claude-code", "bad", "api")
	bad.Prompt("Sand")
	bad.Send("StopFailure", fields{"error": "server_error"})
	s.Until("both have ended their turns", func() bool { return s.Session("good").State == core.Done })

	view.Open(window.Place{Tab: window.Today})
	s.Shows("Outcome", "1 done · 1 failed", "Done · Painted.")
	day := agenttest.Query(s.Core, core.DayOf(time.Now()))
	if len(day.Sessions) != 2 || len(day.Approvals) != 0 || day.Sessions[0].Files != 1 {
		t.Errorf("the day has %+v", day)
	}
}

func TestAProjectShowsItsSessionsWorktreesAndBranchesAndStartsATask(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	c.Commit("api", "a.go", "package a\n")
	c.Git("api", "branch", "spare")
	c.Git("api", "worktree", "add", "-b", "fix/login", c.Path("login"))
	c.Actor("claude-code", "login", "login").Prompt("Fix the login")
	s := story.Start(t, c, c.Dial())
	host := hostOf(s)
	launched := ""
	host.LaunchIn = func(folder string) { launched = folder }
	view := show(s, host, window.Projects)
	s.Shows("Live sessions", "Worktrees", "~/login", "1 session", "Main folder", "Branches", "spare", "fix/login")
	s.Tap("New task")
	if launched != c.Path("api") {
		t.Errorf("the launcher was opened on %q", launched)
	}
	s.Tap("~/login")
	if launched != c.Path("login") {
		t.Errorf("the launcher was opened on %q", launched)
	}

	const width = 970 // which leaves a page 670 beside the list
	s.Window.Resize(fyne.NewSize(width, 560))
	for _, tab := range []window.Tab{window.Projects, window.Today, window.History} {
		view.Open(window.Place{Tab: tab})
		s.Pass(time.Second)
		for _, tile := range story.All[*widgets.Tile](s) {
			if area := widgets.AreaOf(tile); area.At.X+area.Size.Width > width {
				t.Errorf("%q sticks out of %s", tile.Name, tab)
			}
		}
	}
}

func TestASessionIsResumedFromItsMenuInHistory(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Script("claude", `printf '%s|' "$@" > "$HOME/args"; sleep 600`)
	box.Commit("api")
	c := box.StartCore(agents.All{})
	agent := c.Actor("claude-code", "old", "api")
	agent.Prompt("Old work")
	agent.Send("SessionEnd")
	s, view := openOn(t, c, window.History)
	s.Button("Old work").OnMenu(fyne.NewPos(400, 100))
	s.Tap("Resume")
	s.Until("it is resumed", func() bool { return s.Has("args") && strings.Contains(s.Read("args"), "old") })
	if place := view.Place(); place.Tab != window.Sessions || place.Session != c.Session("old").ID {
		t.Errorf("the window is at %+v", place)
	}
}
