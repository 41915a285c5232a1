//go:build agents

package real_test

import (
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/present"
)

// conversation gives a session's timeline as its actions' lines, with each decision and answer and without
// prompts and replies.
func (w *world) conversation(session string) string {
	page, err := core.Ask(w.T.Context(), w.Dial(), core.Timeline{Session: session, Limit: core.MaxPage})
	agenttest.Must(w.T, err)
	var lines []string
	for _, a := range present.Actions(page.Entries) {
		if present.IsMessage(*a.Entry) {
			continue
		}
		text, decision := a.Line(false, true)
		if a.IsQuestion() && a.Result != nil {
			text += " " + a.Exchanges(a.Result.Text)[0].Answer
		}
		lines = append(lines, present.Join(text, decision))
	}
	return strings.Join(lines, "\n")
}

func TestAnAllowedAndADeniedCommandAreOneLineEach(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		w.StartSkerry("serve")
		w.Watch()
		w.model.On("do both", a.runs("touch one"), a.runs("touch two"), says("Finished."))
		a.start(w).Submit("do both")
		w.Succeed("skerry", "allow", w.untilAsked("touch one").ID)
		w.Succeed("skerry", "deny", w.untilAsked("touch two").ID)
		got := w.conversation(w.UntilStates("done")[0].ID)
		allowed := strings.Contains(got, "Ran touch one · Allowed")
		if !allowed || strings.Count(got, "touch") != 2 || strings.Contains(got, "Ran touch two") {
			t.Errorf("it reads:\n%s", got)
		}
	})
}

func TestClaudesAnswerFromItsTerminalAndItsPlanAreOneLineEach(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", claudeCode.name)
	w.StartSkerry("serve")
	w.Watch()
	enterPlanMode := reply{Tool: "EnterPlanMode", Input: fields{}}
	exitPlanMode := reply{Tool: "ExitPlanMode", Input: fields{}}
	w.model.On("plan the trip", claudeAsksBird, enterPlanMode, w.claudeWritesPlan(), exitPlanMode, says("Off we go."))
	terminal := w.claude()
	terminal.Submit("plan the trip")
	terminal.Shows("Glides")
	w.UntilRequests(1)
	terminal.Press("2")
	w.Succeed("skerry", "allow", w.untilPlan().ID)
	got := w.conversation(w.UntilStates("done")[0].ID)
	answered := strings.Contains(got, "Which bird? Fulmar · Answered in the terminal")
	if !answered || !strings.Contains(got, "Plan: Trip · Allowed") || strings.Contains(got, "AskUserQuestion") {
		t.Errorf("it reads:\n%s", got)
	}
}
