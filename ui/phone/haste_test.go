package phone_test

import (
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
	"skerry/translations"
	"skerry/ui/widgets"
)

const messageField = "Queue a message for the end of this turn"

// tapAtOnce taps a button as soon as it is there, as the second half of a double tap would.
func (h *handset) tapAtOnce(name string) { test.Tap(h.Button(name)) }

func (h *handset) openSession(title string) {
	h.press("Sessions")
	h.press(title)
}

type entry interface {
	fyne.Focusable
	SetText(text string)
}

// cardField gives the one field of the inbox's card.
func (h *handset) cardField() entry { return story.All[entry](h.Story)[0] }

func TestAMenuOrARowThatHasJustAppearedOrMovedTakesNoTap(t *testing.T) {
	h := paired(t)
	h.Script("qwen", "cat")
	h.Actor(claude, "s", "api").Prompt("Paint the fence")
	h.press("Sessions")
	h.Shows("Paint the fence")
	h.Pass(time.Second)
	h.Ask(claude, "web", agenttest.Bash("make"))
	h.Shows("desk:web")
	h.tapAtOnce("Paint the fence")
	if h.view.Back() {
		t.Error("a row that had just moved has opened its session")
	}
	h.press("Paint the fence")
	h.press("More")
	h.tapAtOnce("Hand off…")
	h.Lacks("Hand off “")
	h.press("Hand off…")
	h.Shows("Hand off “")
}

func TestAHandOffsDraftOutlastsTheApp(t *testing.T) {
	h := paired(t)
	h.Script("qwen", "cat")
	h.Actor(claude, "s", "api").Prompt("Paint the fence")
	instruction := func() *widgets.Field {
		h.openSession("Paint the fence")
		h.press("More")
		h.press("Hand off…")
		return h.Field(translations.T("handoff.instruction"))
	}
	instruction().SetText("Use green")
	h.restart()
	if kept := instruction().Text; kept != "Use green" {
		t.Errorf("the instruction is %q", kept)
	}
}

func TestEachQuestionKeepsItsOwnWordsAndEarlierAnswersOutlastTheApp(t *testing.T) {
	h := paired(t)
	question := func(text string) fields {
		return fields{"question": text, "options": []fields{{"label": "Red"}, {"label": "Blue"}}}
	}
	hook := h.Ask(claude, "api", fields{
		"tool_name":  "AskUserQuestion",
		"tool_input": fields{"questions": []fields{question("Which database?"), question("Which parts?")}},
	})
	h.Shows("Which database?")
	h.cardField().SetText("Mongo")
	h.press("Send")
	h.Shows("Which parts?")
	h.Lacks("Mongo")
	h.cardField().SetText("All of them")
	h.Ask(claude, "web", agenttest.Bash("git push --force origin main"))
	h.Shows("1 of 2")
	h.press("Back")
	h.Shows("Mongo")
	h.press("Send")
	h.restart()
	h.Shows("Which parts?", "All of them")
	h.press("Send")
	if told := hook.Wait().Out; !strings.Contains(told, `"Mongo"`) || !strings.Contains(told, `"All of them"`) {
		t.Errorf("the agent was told %s", told)
	}
}

func TestAllowWarnsOfATypedReasonAndASecondTapSendsNoDraft(t *testing.T) {
	h := paired(t)
	h.Actor(claude, "api", "api").Prompt("Ship it")
	hook := h.Ask(claude, "api", agenttest.Bash("make"))
	h.press("More ways to deny")
	h.Type("No, never")
	h.press("Allow")
	h.Shows("goes only with a denial")
	if len(h.Hub.Latest().Requests) != 1 {
		t.Fatal("the request has been settled")
	}
	h.press("Allow")
	hook.WasTold("allow")
	h.Lacks("Allow")

	h.openSession("Ship it")
	h.Until("the reason is in the field", func() bool { return h.Field(messageField).Text == "No, never" })
	h.Ask(claude, "api", agenttest.Bash("make clean"))
	h.press("Deny")
	h.Lacks("Wants to run")
	h.tapAtOnce("Send")
	if left := h.Field(messageField).Text; left != "No, never" {
		t.Errorf("the field has %q", left)
	}
}

func TestWhatTheDeskSettlesFirstIsSaidAndLeavesTheTypedText(t *testing.T) {
	h := paired(t)
	api := h.Actor(claude, "api", "api")
	api.Prompt("Ship it")
	hook := h.Ask(claude, "api", agenttest.Bash("make"))
	h.Button("Deny")
	release := h.holdUp()
	h.press("Deny")
	agenttest.Must(t, h.Core.Do(core.Allow{Request: h.Hub.Latest().Requests[0].ID}))
	hook.WasTold("allow")
	release()
	h.Shows("Your answer did not count")
	h.press("Close")

	h.openSession("Ship it")
	h.Field(messageField).SetText("Go on")
	h.press("Send")
	h.press(translations.T("parcel.edit"))
	h.Field("").SetText("Go on, but slowly")
	api.Finish("Done.")
	h.press("Save")
	h.Shows("That message has already been sent")
	if kept := h.Field(messageField).Text; kept != "Go on, but slowly" {
		t.Errorf("the field has %q", kept)
	}
}

func TestWhatFailsOrLandsAfterItsPageWasLeftIsSaidAndLosesNothing(t *testing.T) {
	h := paired(t)
	h.Script("claude", "cat")
	h.Actor(claude, "s", "api").Prompt("Ship it")
	const task = "What should it do?"
	h.press("New session")
	h.Button("Claude Code")
	h.Field(task).SetText("First")
	release := h.holdUp()
	h.press("Start")
	h.view.Back()
	h.press("New session")
	h.Field(task).SetText("Second")
	release()
	h.Lacks(translations.T("launch.starting"))
	if kept := h.Field(task).Text; kept != "Second" || len(h.Hub.Latest().Sessions) != 2 {
		t.Errorf("the task is %q, and the sessions are %+v", kept, h.Hub.Latest().Sessions)
	}

	h.Field(translations.T("launch.folder")).SetText("~/missing")
	release = h.holdUp()
	h.press("Start")
	h.view.Back()
	release()
	h.Shows("Second", "missing")
	h.view.Back()

	h.openSession("Ship it")
	h.Field(messageField).SetText("Do not deploy")
	h.Button("Send")
	h.tap.Shut(true)
	h.Shows("Offline since")
	h.press("Send")
	h.view.Back()
	h.Shows("desk is offline")
	h.press("Close")
	h.press("Ship it")
	h.Shows("Do not deploy")
}

func TestAWorkstationThatIsOfflineHoldsNoOtherUpAndOneThatRevokesTakesItsSessions(t *testing.T) {
	h := paired(t)
	box := agenttest.NewBox(t)
	box.Write(".skerry/config.toml", "machine_name = \"laptop\"\n")
	box.Script("claude", "cat")
	laptop := box.StartCore(agents.All{})
	laptop.Actor(claude, "s", "api").Prompt("A secret plan")
	relay := agenttest.StartRelay(t, 100)
	h.view.Pair(agenttest.Query(laptop, core.Invite{Relay: relay, Token: agenttest.RelayToken}).Link)
	h.press("Pair")
	h.Shows("laptop · Connected")
	h.press("New session")
	h.press("desk")
	h.tap.Shut(true)
	h.Shows("Offline since")
	h.press("laptop")
	h.Button("Claude Code")
	h.view.Back()

	h.openSession("A secret plan")
	h.Field(messageField)
	agenttest.Must(t, laptop.Do(core.Revoke{Device: "Phone"}))
	h.Shows("laptop · Not paired any more")
	h.Lacks("A secret plan")
}

func TestAPickedRequestLeavesWhenItIsSnoozed(t *testing.T) {
	h := paired(t)
	h.Ask(claude, "api", agenttest.Bash("make all"))
	h.Ask(claude, "web", agenttest.Bash("make docs"))
	h.Shows("1 of 2")
	rows := story.All[*widgets.Tile](h.Story)
	isOther := func(tile *widgets.Tile) bool { return strings.Contains(tile.Name, "make docs") }
	h.press(rows[slices.IndexFunc(rows, isOther)].Name)
	h.Shows("2 of 2")
	snooze := core.Triage{Session: h.Session("web").ID, Change: core.Snooze, Seconds: 3600}
	agenttest.Must(t, h.Core.Do(snooze))
	h.Lacks("make docs")
	h.Shows("make all")
}
