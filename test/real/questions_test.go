//go:build agents

package real_test

import (
	"regexp"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

var planFile = regexp.MustCompile(`\.claude/plans/[\w-]+\.md`)

// claudeAsksBird makes Claude Code ask a question with its own tool.
var claudeAsksBird = reply{Tool: "AskUserQuestion", Input: fields{"questions": []fields{{
	"question":    "Which bird?",
	"header":      "Bird",
	"options":     []fields{{"label": "Gannet", "description": "Dives"}, {"label": "Fulmar", "description": "Glides"}},
	"multiSelect": false,
}}}}

// claudeWritesPlan makes Claude Code write a plan to the file that it has named in its request.
func (w *world) claudeWritesPlan() reply {
	return reply{Tool: "Write", Input: func(request string) any {
		return fields{"file_path": w.Path(planFile.FindString(request)), "content": "# Trip\n\n1. Row out."}
	}}
}

var askTool = map[string]reply{
	claudeCode.name: {Tool: "mcp__skerry__ask_user"},
	codex.name:      {Tool: "ask_user", Namespace: "mcp__skerry"},
}

func TestTheModelAsksAndGetsTheClickedAnswer(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		w.Succeed("skerry", "connect", a.name, "--questions")
		desktop := w.atDesk()
		ask := askTool[a.name]
		ask.Input = fields{"question": "Which bird?", "options": []string{"Gannet", "Fulmar"}, "allow_text": false}
		w.model.On("ask me once", ask, says("Thank you."))
		w.model.On("ask me again", ask, says("Too late."))
		terminal := a.start(w)
		terminal.Submit("ask me once")

		request := w.UntilRequests(1)[0]
		if sessions := w.UntilStates("waiting"); request.Kind != "question" || sessions[0].Title != "ask me once" {
			t.Fatalf("%+v came first, in %+v", request, sessions)
		}
		desktop.Choose(agenttest.LastOption)
		terminal.Shows("Thank you.")
		if got := w.model.LastToolResult(); !strings.Contains(got, "Fulmar") || strings.Contains(got, "Gannet") {
			t.Errorf("the model got %s", got)
		}
		desktop.EditorHasKeyboard()

		w.UntilStates("done")
		terminal.Submit("ask me again")
		w.UntilRequests(1)
		terminal.Press("Escape")
		w.UntilStates("idle")
	})
}

func TestRulesAllowOneCommandAndStopOneThatWouldNotHaveAsked(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		w.Succeed("skerry", "rule", "add", "allow", "touch*")
		w.Succeed("skerry", "rule", "add", "deny", "echo*")
		w.StartSkerry("serve")
		harmless := a.runs("echo hello")
		delete(harmless.Input.(fields), "sandbox_permissions")
		delete(harmless.Input.(fields), "justification")
		w.model.On("do both", a.runs("touch allowed.txt"), harmless, says("Finished."))
		a.start(w).Submit("do both")
		w.UntilStates("done")
		got := w.model.LastToolResult()
		if !w.Has("api/allowed.txt") || !strings.Contains(got, "has a rule that denies this") {
			t.Errorf("the file exists: %v; the model got %s", w.Has("api/allowed.txt"), got)
		}
	})
}

func TestClaudesOwnQuestionAndPlanAreAnsweredFromTheCard(t *testing.T) {
	w := connectedClaude(t)
	desktop := w.atDesk()
	enterPlanMode := reply{Tool: "EnterPlanMode", Input: fields{}}
	exitPlanMode := reply{Tool: "ExitPlanMode", Input: fields{}}
	w.model.On("plan the trip", claudeAsksBird, enterPlanMode, w.claudeWritesPlan(), exitPlanMode, says("Off we go."))
	terminal := w.claude()
	terminal.Submit("plan the trip")

	w.UntilRequests(1)
	desktop.Choose(agenttest.LastOptionAboveText)
	plan := w.untilPlan().Text
	if !strings.Contains(plan, "Row out.") || !w.model.Heard(`\"Which bird?\"=\"Fulmar\"`) {
		t.Errorf("the plan is %q, after the model got %s", plan, w.model.LastToolResult())
	}
	desktop.Press(agenttest.AllowButton)
	terminal.Shows("Off we go.")
	if mode := w.UntilStates("done")[0].Mode; mode != "default" {
		t.Errorf("approving the plan left it in %s mode", mode)
	}
	if got := w.model.LastToolResult(); !strings.Contains(got, "approved") {
		t.Errorf("the model got %s", got)
	}
}
