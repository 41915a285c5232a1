//go:build linux && cgo

package desktop_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestADraftSurvivesAKillAndWaitsBehindAnAnswer(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "theme = \"dark\"\n")
	d.Write("api/notes.txt", "")
	skerry := d.StartSkerry()
	api := d.Actor(claude, "api", "api")
	api.Prompt("Paint the fence")
	showField := func() {
		d.Succeed("skerry")
		openedWindow(d)
		d.Succeed("xdotool", "key", "ctrl+l")
	}
	isSaved := func(want core.Typed) {
		t.Helper()
		client := d.Dial()
		agenttest.Eventually(t, "the draft is "+want.Text, func() bool {
			drafts, _ := core.Ask(t.Context(), client, core.Drafts{})
			return len(drafts) == 1 && drafts[0].Message == want
		})
	}
	showField()
	d.Succeed("xdotool", "type", "Read @not")
	isSaved(core.Typed{Text: "Read @not", Caret: 9})
	time.Sleep(time.Second) // for the list of files
	d.Succeed("xdotool", "key", "Tab", "Home")
	isSaved(core.Typed{Text: "Read @notes.txt "})
	skerry.Stop(os.Kill)

	d.StartSkerry()
	showField()
	time.Sleep(time.Second) // for the draft
	d.Succeed("xdotool", "type", "Now: ")
	options := []agenttest.Fields{{"label": "Red"}, {"label": "Blue"}}
	input := agenttest.Fields{"questions": []agenttest.Fields{{"question": "Colour?", "options": options}}}
	call := agenttest.Fields{"tool_name": "AskUserQuestion", "tool_input": input}
	hook := d.Hook(claude, agenttest.Event("api", "PermissionRequest", call))
	d.UntilRequests(1)
	time.Sleep(2 * time.Second) // for the card to settle
	d.Succeed("xdotool", "key", "Escape", "2", "Return")
	if out := hook.Wait().Out; !strings.Contains(out, `"Colour?":"Blue"`) {
		t.Errorf("the agent was told %s", out)
	}
	isSaved(core.Typed{Text: "Now: Read @notes.txt ", Caret: 5})
}

func TestEscClosesTheChoicesBesideAllowOnTheIsland(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	asks(d, claude)
	card := d.Card()
	d.Press(agenttest.AllowMoreButton)
	agenttest.Eventually(t, "the choices are open", func() bool {
		return d.Focused() == agenttest.IslandTitle && d.Frame(agenttest.IslandTitle).Dy() > card.Dy()
	})
	d.Succeed("xdotool", "key", "Escape")
	agenttest.Eventually(t, "they are closed", func() bool { return d.Frame(agenttest.IslandTitle) == card })
	d.EditorHasKeyboard()
}
