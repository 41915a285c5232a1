package window_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/card"
	"skerry/ui/views/sessionlist"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
)

// A desk is a window with sessions that are named after their tasks.
type desk struct {
	*story.Story
	view *window.View
	host window.Host
}

func newDesk(t *testing.T) desk {
	c := agenttest.StartCore(t, agents.All{})
	d := desk{Story: story.Start(t, c, c.Dial())}
	d.host = hostOf(d.Story)
	d.view = show(d.Story, d.host, window.Sessions)
	return d
}

func (d desk) works(task string) {
	d.Tell("claude-code", task, "UserPromptSubmit", fields{"prompt": task})
	d.CatchUp()
}

func (d desk) finishes(task string) {
	d.works(task)
	d.Tell("claude-code", task, "Stop", fields{"last_assistant_message": "Result of " + task})
	d.Until(task+" is done", func() bool { return d.session(task).State == core.Done })
}

func (d desk) asks(task, command string) *agenttest.Process {
	d.works(task)
	return d.Ask("claude-code", task, agenttest.Bash(command)).Process
}

func (d desk) session(task string) core.Session {
	sessions := d.Hub.Latest().Sessions
	return sessions[slices.IndexFunc(sessions, func(s core.Session) bool { return s.Title == task })]
}

// lists waits until the list has exactly these headings and rows. A heading ends in a colon.
func (d desk) lists(want string) {
	d.T.Helper()
	var got string
	defer func() {
		if d.T.Failed() {
			d.T.Logf("the list has %q", got)
		}
	}()
	d.Until("the list is "+want, func() bool {
		var names []string
		for _, tile := range story.All[*widgets.Tile](d.Story) {
			switch {
			case tile.OnPointer == nil || tile.Name == "Clear all":
			case tile.OnMenu == nil:
				names = append(names, tile.Name+":")
			default:
				names = append(names, tile.Name)
			}
		}
		got = strings.Join(names, " ")
		return got == want
	})
}

func (d desk) isShown(task string) {
	d.T.Helper()
	d.Until(task+" is on screen", func() bool { return d.view.ShownSession() == d.session(task).ID })
}

func TestEachSessionIsListedOnceByRiskAndWaitingTime(t *testing.T) {
	d := newDesk(t)
	d.works("busy")
	d.finishes("done")
	d.works("broken")
	d.Tell("claude-code", "broken", "StopFailure", fields{"error": "unknown"})
	d.asks("older", "go test ./...")
	d.asks("newer", "make")
	d.asks("risky", "git push --force origin main")
	d.lists("Needs you: risky older newer broken To review: done Working: busy")
	d.Tap("Needs you")
	d.lists("Needs you: To review: done Working: busy")
}

func TestSpaceAndSingleKeysClearTheList(t *testing.T) {
	d := newDesk(t)
	d.works("busy")
	d.finishes("done")
	plain := d.asks("plain", "make")
	risky := d.asks("risky", "git push --force origin main")
	d.lists("Needs you: risky plain To review: done Working: busy")

	d.Press(fyne.KeySpace)
	d.isShown("risky")
	d.Press(fyne.KeyY) // too soon to have read it
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyY)
	d.Shows("again")
	d.Repeat(fyne.KeyY)
	d.Press(fyne.KeyN)
	risky.WasTold("deny")
	d.lists("Needs you: plain To review: done Working: busy risky")

	d.Press(fyne.KeySpace)
	d.isShown("plain")
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyY)
	plain.WasTold("allow")
	d.Press(fyne.KeySpace)
	d.isShown("done")
	d.Until("it is read", func() bool { return len(d.Hub.Latest().Inbox()) == 0 })
	d.lists("To review: done Working: busy plain risky")
	d.Press(fyne.KeyDown)
	d.lists("Working: busy plain risky Idle: done")
}

func TestSingleKeysDoNothingWhileTheUserTypesOrTheCardIsOutOfSight(t *testing.T) {
	d := newDesk(t)
	hook := d.asks("api", "make")
	d.Shows("Wants to run")
	d.Pass(time.Second)
	d.Press(fyne.KeyReturn, fyne.KeyY, fyne.KeyE)
	d.Window.Canvas().Unfocus()
	d.Press(fyne.KeyY)
	d.Type("yes")
	d.Shows("yes")

	d.Window.Resize(fyne.NewSize(800, 560))
	d.Tap("Changes")
	d.Lacks("Wants to run")
	d.Shortcut(fyne.Key1)
	d.Press(fyne.KeyY)
	d.Shows("Wants to run")
	d.Pass(time.Second)
	d.Press(fyne.KeyN)
	hook.WasTold("deny")
}

func TestAResultIsReadOnlyOnceSomebodyHasHadItOnScreen(t *testing.T) {
	d := newDesk(t)
	d.view.Attend(false)
	for _, task := range []string{"first", "second", "third"} {
		d.finishes(task)
	}
	d.Pass(time.Minute)
	d.view.Attend(true)
	d.Press(fyne.KeyDown, fyne.KeyDown)
	d.isShown("third")
	d.Pass(window.ReadTime)
	d.Until("it is read", func() bool { return d.session("third").Dismissed })
	if inbox := d.Hub.Latest().Inbox(); len(inbox) != 2 {
		t.Fatalf("results that were only passed are read: %+v", inbox)
	}
	d.Press(fyne.KeyU)
	d.Until("it is unread", func() bool { return !d.session("third").Dismissed })
	d.Pass(time.Minute)
	d.Press(fyne.KeyHome)
	d.lists("To review: first second third")
	test.Tap(d.Button("Clear all"))
	d.lists("Idle: third second first")
	d.Shows("Marked as read: 3")
	d.Press(fyne.KeyZ)
	d.lists("To review: first second third")
}

func TestSessionsArePinnedSnoozedAndArchivedByKeyAndSeveralAtOnce(t *testing.T) {
	d := newDesk(t)
	for _, task := range []string{"a", "b", "c", "d"} {
		d.works(task)
	}
	d.Press(fyne.KeyEnd, fyne.KeyP)
	d.lists("Pinned: d Working: a b c")
	d.Press(fyne.KeyDown, fyne.KeyS)
	d.Shows("For 15 min")
	d.Press(fyne.KeyReturn)
	d.lists("Pinned: d Working: b c Snoozed:")
	d.isShown("b")
	d.Press(fyne.KeyX, fyne.KeyDown, fyne.KeyX)
	d.Shows("2 selected")
	d.Press(fyne.KeyE)
	d.lists("Pinned: d Snoozed: Archived:")
	d.asks("c", "make")
	d.lists("Needs you: c Pinned: d Snoozed: Archived:")

	d.Tell("claude-code", "d", "SessionEnd")
	id := d.session("d").ID
	d.Hub.ForgetSession(id)
	d.Hub.HistoryChanged()
	d.Press(fyne.KeyHome)
	d.lists("Needs you: c Pinned: d Snoozed: Archived:")
	test.TapSecondary(d.Button("d"))
	d.Tap("Unpin")
	d.lists("Needs you: c Snoozed: Archived:")
}

func TestTheListIsFilteredAndGroupedByProject(t *testing.T) {
	d := newDesk(t)
	d.works("api")
	d.Tell("codex", "web", "UserPromptSubmit", fields{"prompt": "Web work"})
	d.lists("Working: api Web work")
	d.Press(fyne.KeyF)
	d.Tap("Codex")
	d.lists("Working: Web work")
	d.isShown("Web work")
	d.Press(fyne.KeyEscape)
	d.lists("Working: api Web work")
	d.Tap("Filter")
	d.Tap("Group by project")
	d.lists("api: api web: Web work")
	if !d.host.Layout.ByProject {
		t.Error("the grouping would not be remembered")
	}
}

func TestRowsStayPutWhileThePointerMovesOverThem(t *testing.T) {
	d := newDesk(t)
	d.works("a")
	d.works("b")
	d.lists("Working: a b")
	d.Button("a").MouseMoved(nil)
	d.asks("b", "make")
	d.Shows("make")
	d.lists("Working: a b")
	d.Pass(sessionlist.HoldTime)
	d.lists("Needs you: b Working: a")
}

func TestThePaletteReachesSessionsActionsSettingsAndTheSearch(t *testing.T) {
	d := newDesk(t)
	d.works("Fix the login")
	d.works("Add a rate limiter")
	find := func(text string) {
		d.Shortcut(fyne.KeyK)
		d.Type(text)
	}
	find("limiter rate")
	d.Press(fyne.KeyReturn)
	d.isShown("Add a rate limiter")
	find("pin")
	d.Shows("Pin\n", "\nP\n")
	d.Press(fyne.KeyReturn)
	d.lists("Pinned: Add a rate limiter Working: Fix the login")
	find("quiet hours")
	d.Press(fyne.KeyReturn)
	d.Field("22:00-07:00")
	find("nothing like it")
	d.Press(fyne.KeyReturn)
	d.Pass(time.Second)
	d.Shows("Nothing found.")
}

func TestADigestSumsUpAnAbsence(t *testing.T) {
	d := newDesk(t)
	d.view.Attend(false)
	d.finishes("before")
	left := time.Now()
	d.finishes("one")
	d.finishes("two")
	d.asks("three", "make")
	d.CatchUp()
	d.view.WelcomeBack(left)
	d.Shows("Since you left", "1 waits for you · 2 finished")
	d.Tap("Show what happened while you were away")
	d.Shows("Result of two")
	d.Tap("two")
	d.isShown("two")
}

func TestPanesAreDraggedFoldedAndFilledAndTheLayoutKeepsThat(t *testing.T) {
	d := newDesk(t)
	d.Commit("api", "a.go", "package a\n")
	d.Actor("claude-code", "api", "api").Turn("echo '// one' >> a.go")
	d.Shows("// one\n", "To review")
	dividers := story.All[*widgets.Divider](d.Story)
	slices.SortFunc(
		dividers,
		func(a, b *widgets.Divider) int { return int(widgets.AreaOf(a).At.X - widgets.AreaOf(b).At.X) },
	)
	for i, x := range []float32{250, 800} {
		dividers[i].Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: fyne.NewPos(x, 300)}})
		if at := widgets.AreaOf(dividers[i]).At.X; at < x-1 || at > x+1 {
			t.Errorf("a divider that was dragged to %v is at %v", x, at)
		}
	}
	d.Tap("Fill the window with the changes")
	d.Lacks("Do some work")
	d.Shows("// one\n")
	d.Press(fyne.KeyEscape)
	d.Tap("Show or hide the changes")
	d.Lacks("// one\n")
	d.Shortcut(fyne.KeyB)
	d.Lacks("Search everything")
	layout := d.host.Layout
	if layout.ListWidth > 260 || layout.ChangesShare > 0.42 || !layout.ListFolded || !layout.ChangesFolded {
		t.Errorf("the layout is %+v", layout)
	}
}

func TestAnIconSaysWhatItDoesAndQuittingSaysThatRulesStop(t *testing.T) {
	d := newDesk(t)
	d.Lacks("Quit")
	d.Button("Do anything").MouseIn(nil)
	d.Pass(widgets.TipTime)
	d.Shows("Do anything   Ctrl+K")
	d.Tap("Menu")
	d.Button("Quit Skerry…")
	d.Press(fyne.KeyEscape)
	quit := false
	d.view.ConfirmQuit(window.Quitting{}, func() { quit = true })
	d.Shows("rules stop")
	d.Tap("Quit Skerry")
	if !quit {
		t.Error("it did not quit")
	}
}

func TestTheRowOnScreenStaysInSightWhenItGoesToAnotherSection(t *testing.T) {
	d := newDesk(t)
	for n := range 30 {
		d.works(fmt.Sprint("task", n))
	}
	d.Press(fyne.KeyEnd)
	d.isShown("task29")
	d.Lacks("Working\n")
	d.asks("task29", "make")
	d.Shows("Working\n29")
}
