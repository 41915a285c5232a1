//go:build agents

package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// tapWhenItAppears is a script that clicks the control %s in the first frame in which it is there.
const tapWhenItAppears = `new Promise((resolve) => {
	const look = () => {
		const control = %s;
		if (control) resolve(control.click());
		else requestAnimationFrame(look);
	};
	look();
})`

func TestNothingThatHasJustAppearedOrMovedTakesATapAndARuleIsConfirmed(t *testing.T) {
	p := newPhone(t)
	p.SetScreen(360, 640)
	p.agent("docs", "Rewrite the guide").Finish("Rewritten.")
	p.Locate("Dismiss")
	api := p.agent("api", "Ship it")
	hook := p.asks(api, agenttest.Bash("git push --force origin main"))
	p.Eval(fmt.Sprintf(tapWhenItAppears, agenttest.Control("Allow")))

	arrow := p.Locate("More ways to allow")
	p.Touch(arrow)
	p.Eval(fmt.Sprintf(tapWhenItAppears, agenttest.Control("Allow for this session")))
	p.Tap("Always allow…")
	p.Eval(fmt.Sprintf(tapWhenItAppears, agenttest.Control("Save this rule")))
	p.Locate("Save this rule")
	if rules := p.desk.Succeed("skerry", "rule", "list"); hook.Ended() || strings.Contains(rules, "git push") {
		t.Fatalf("an early tap was taken, and the rules are %s", rules)
	}
	p.Tap("Save this rule")
	hook.WasTold("allow")
	if rules := p.desk.Succeed("skerry", "rule", "list"); !strings.Contains(rules, "git push --force origin main") {
		t.Errorf("the rules are %s", rules)
	}

	// A row that another has pushed down is as new.
	p.Locate("Dismiss")
	const tapOnceMoved = `globalThis.tapped = new Promise((resolve) => {
		const control = %s;
		const top = control.getBoundingClientRect().y;
		const hasMoved = () => control.getBoundingClientRect().y !== top;
		const look = () => (hasMoved() ? resolve(control.click()) : requestAnimationFrame(look));
		look();
	}); 0`
	p.Eval(fmt.Sprintf(tapOnceMoved, agenttest.Control("Dismiss")))
	p.asks(api, agenttest.Bash("make"))
	p.Eval("tapped")
	p.Locate("Allow")
	p.Shows("Rewritten.")
}

func TestWhatIsTypedGoesWithThePlainDenyOrSendBack(t *testing.T) {
	p := newPhone(t)
	api := p.agent("api", "Ship it")
	hook := p.asks(api, agenttest.Bash("make"))
	p.Tap("More ways to deny", "Deny with a reason…")
	p.Type("Tell the agent why", "Use the script.")
	p.Tap("Deny")
	if told := hook.WasTold("deny"); !strings.Contains(told, "Use the script.") {
		t.Errorf("the agent was told %q", told)
	}

	text := "# The plan\n\n" + strings.Repeat("- one **more** step\n", 80)
	api.Send("PreToolUse", plan(text), fields{"tool_use_id": "planning"})
	hook = p.asks(api, plan(text))
	p.SetScreen(360, 640)
	p.Until("the plan is drawn", `document.querySelectorAll(".card li strong").length === 80`)
	p.Shows("Scroll for the rest")
	p.Until("the buttons are on the screen", agenttest.Control("Approve")+".getBoundingClientRect().bottom < innerHeight")
	p.Type("Say what to change", "Fewer steps.")
	p.Tap("Send back")
	if told := hook.WasTold("deny"); !strings.Contains(told, "Fewer steps.") {
		t.Errorf("the agent was told %q", told)
	}
	p.openSession("Ship it")
	p.Tap("Plan: The plan")
	p.Until("the timeline has the plan drawn", `document.querySelectorAll(".timeline li strong").length === 80`)
}

func TestOnASlowLinkATapShowsAtOnceAndLocksTheCard(t *testing.T) {
	p := newPhone(t)
	hook := p.asks(p.agent("api", "Ship it"), agenttest.Bash("make"))
	deny := p.Locate("Deny")
	p.network.Slow(2*time.Second, 0)
	p.Tap("Allow")
	p.Until("the card is locked", agenttest.Control("Allow")+".ariaBusy && "+agenttest.Control("Deny")+".disabled")
	p.Touch(deny)
	hook.WasTold("allow")
	p.Shows("Allow sent")
}

func TestQuestionsTakeOptionsAndWordsAndTypingKeepsThemOpen(t *testing.T) {
	p := newPhone(t)
	api := p.agent("api", "Ship it")
	asked := questions(
		question("Which database?", false, "Postgres", "SQLite"),
		question("Which parts?", true, "API", "UI"),
	)
	hook := p.asks(api, asked)
	p.Tap("Postgres", "Previous question", "SQLite", "API")
	p.Type("Type an answer", "and the docs")
	p.Reload()
	p.Holds("Type an answer", "and the docs")
	p.Tap("Send")
	hook.WasTold("allow")
	if want := `"Which database?":"SQLite","Which parts?":"API, and the docs"`; !strings.Contains(hook.Output(), want) {
		t.Errorf("the agent got %s", hook.Output())
	}

	deadline := func() time.Time {
		at, err := time.Parse(time.RFC3339Nano, p.desk.UntilRequests(1)[0].Deadline)
		agenttest.Must(t, err)
		return at
	}
	p.desk.Hook("codex", agenttest.Event("web", "PermissionRequest", agenttest.Bash("make")))
	p.Tap("More ways to deny", "Deny with a reason…")
	p.Type("Tell the agent why", "a")
	// Opening the field extends the deadline too, but by less than typing has to add here.
	later := deadline().Add(1500 * time.Millisecond)
	agenttest.Eventually(t, "typing has extended it", func() bool {
		p.Call("Input.insertText", fields{"text": "a"})
		return deadline().After(later)
	})
}

func TestARequestIsSnoozedAndAResultPutAwayAndBothComeBack(t *testing.T) {
	p := newPhone(t)
	p.asks(p.agent("api", "Ship it"), agenttest.Bash("make"))
	p.Tap("More ways to deny", "Snooze…", "For 1")
	p.Shows("Nothing needs you")
	p.Tap("Undo")
	p.Tap("Deny")
	p.agent("docs", "Rewrite the guide").Finish("Rewritten.")
	p.Tap("Dismiss")
	p.Shows("Nothing needs you")
	p.Tap("Undo", "Rewrite the guide", "More", "Mark as unread")
	p.Shows("To review")
}
