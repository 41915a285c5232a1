//go:build agents

package web_test

import (
	"strings"
	"testing"
	"time"

	"skerry/test/agenttest"
	"skerry/translations"
)

func TestAFileThatWasUntickedStaysSoWhenARestoreIsTriedAgain(t *testing.T) {
	p := newPhone(t)
	api := p.agent("api", "First task")
	api.Write("gone.go", "package gone\n")
	api.Write("keep.go", "package keep\n")
	api.Finish("Done.")
	p.openSession("First task")
	p.Tap("Changes", "Undo…", "keep.go")
	p.Shows("1 of 2 ticked")
	p.network.Cut()
	p.Shows("Offline since")
	p.Tap("Restore")
	p.Hides("ticked")
	p.comeOnline()
	p.Shows("1 of 2 ticked")
	p.Tap("Restore")
	p.Shows("You restored files")
	if !p.desk.Has("api/keep.go") || p.desk.Has("api/gone.go") {
		t.Error("the wrong files have been restored")
	}
}

func TestRequestsThatComeAndGoTakeNothingThatIsBeingTypedAndSendNoDraft(t *testing.T) {
	p := newPhone(t)
	api := p.agent("api", "Ship it")
	p.openSession("Ship it")
	p.Type("Queue a message", "Delete the old")
	hook := p.asks(api, questions(question("Which database?", false, "Postgres"), question("Which parts?", true, "UI")))
	p.Shows(translations.T("composer.toReason"))
	p.Holds("Queue a message", "Delete the old")
	p.Tap(translations.T("composer.toReason"))
	p.Type("Type an answer", "Mongo")
	p.Tap("Send")
	p.Shows("Which parts?")
	p.Type("Type an answer", "All of them")
	p.asks(api, agenttest.Bash("git push --force origin main"))
	p.Tap("Previous question")
	p.Holds("Type an answer", "Mongo")
	p.Tap("Send")
	p.Holds("Type an answer", "All of them")
	p.Tap("Send")
	if told := hook.Wait().Out; !strings.Contains(told, "Mongo") || !strings.Contains(told, "All of them") {
		t.Errorf("the agent was told %s", told)
	}

	p.Tap("More ways to deny", "Deny with a reason…")
	p.Type("Tell the agent why", "No, never")
	p.Tap("Allow")
	p.Shows("goes only with a denial")
	p.Tap("Cancel")
	// The second half of a double tap comes as soon as the message field is back.
	p.Eval(`new MutationObserver((_, observer) => {
		const send = document.querySelector(".composer .entry .primary");
		if (!send) return;
		observer.disconnect();
		send.click();
		globalThis.tappedTwice = true;
	}).observe(document.body, { childList: true, subtree: true })`)
	p.Tap("Deny")
	p.Until("the second tap has come", "globalThis.tappedTwice")
	p.Holds("Queue a message", "Delete the old")
}

func TestWhatFailsOrLandsAfterItsPageWasLeftIsSaidAndLosesNothing(t *testing.T) {
	desk := newDesk(t)
	desk.Script("claude", "exec /bin/sleep 600")
	p := phoneOf(t, desk)
	p.agent("api", "Ship it")
	// lateStart taps Start, and has its answer come only once the other steps are done.
	lateStart := func(meanwhile func()) {
		p.Locate("Start")
		p.network.Deafen()
		p.Tap("Start", "Back")
		meanwhile()
		p.network.Cut()
		p.comeOnline()
	}
	p.Tap("New session")
	p.Type("What should it do?", "First")
	lateStart(func() {
		p.Tap("New session")
		p.Type("What should it do?", " and second")
	})
	p.Locate("Open")
	p.Holds("What should it do?", "First and second")
	p.Type("Or type a folder", "~/missing")
	lateStart(func() {})
	p.Shows("Start: ")
	p.Tap("Close")

	p.openSession("Ship it")
	p.network.Cut()
	p.Shows("Offline since")
	p.Type("Reply", "Do not deploy")
	p.Tap("Send", "Back")
	p.comeOnline()
	p.Shows("Connected")
	p.Tap("A message may not have arrived", "Try again")
	p.untilOutbox("Do not deploy")
}

func TestWhatTheDeskSettlesFirstIsSaidAndLeavesTheTypedText(t *testing.T) {
	p := newPhone(t)
	api := p.agent("api", "Ship it")
	first := p.asks(api, agenttest.Bash("make"))
	p.asks(p.agent("api", "Other"), agenttest.Bash("make"))
	p.Tap("More ways to allow")
	p.desk.Succeed("skerry", "deny", p.desk.UntilRequests(2)[1].ID)
	p.Tap("Allow all")
	first.WasTold("allow")
	p.Shows("Allow sent")

	p.asks(api, agenttest.Bash("make clean"))
	p.Shows("make clean")
	p.Locate("Deny")
	p.network.Deafen()
	p.desk.Succeed("skerry", "allow", p.desk.UntilRequests(1)[0].ID)
	p.Tap("Deny")
	p.network.Cut()
	p.comeOnline()
	p.Shows("Your answer did not count")
	p.Tap("Close")

	p.openSession("Ship it")
	p.Type("Queue a message", "Go on")
	p.Tap("Send", "Edit the message")
	p.Type("Edit the message", ", but slowly")
	api.Finish("Done.")
	p.Shows("Your edit is in the message field")
	p.Until("the field has the edit", `document.querySelector(".composer textarea").value === "Go on, but slowly"`)
}

func TestAWorkstationThatIsOfflineHoldsNoOtherUp(t *testing.T) {
	desk := newDesk(t)
	desk.Script("claude", "exec /bin/sleep 600")
	p := phoneOf(t, desk)
	laptop := agenttest.NewBox(t)
	laptop.Succeed("skerry", "config", "set", "machine_name", "laptop")
	laptop.StartSkerry("serve")
	_, address := laptop.RunRelay("127.0.0.1:0")
	network := agenttest.StartNetwork(t, address)
	p.Tap("Settings", "Pair another")
	p.Type("Code or link", network.URL+"/#pair="+laptop.Pair("--relay", "http://"+address).Code)
	p.Tap("Pair", "New session")
	p.Select("Machine", "laptop")
	network.Cut()
	p.Reload()
	p.Shows("Offline")
	p.Select("Machine", "studio")
	p.Shows("New worktree")
	p.Tap("Back")

	p.asks(p.agent("api", "Ship it"), questions(question("Which database?", false, "Postgres")))
	p.Type("Type an answer", "Half an answer")
	desk.Succeed("skerry", "answer", desk.UntilRequests(1)[0].ID, "Postgres")
	p.openSession("Ship it")
	p.Holds("Queue a message", "Half an answer")
}

func TestAPickedRequestLeavesWhenItIsSnoozedAndBackWorksAfterAReloadUnderASheet(t *testing.T) {
	p := newPhone(t)
	p.asks(p.agent("api", "Ship it"), agenttest.Bash("make all"))
	p.asks(p.agent("web", "Other"), agenttest.Bash("make docs"))
	p.Tap("1 of 2")
	p.Shows("2 of 2")
	p.Tap("More ways to deny", "Snooze…", "For 1")
	p.Until("the other request is on the card", `document.querySelector(".card").innerText.includes("make all")`)

	p.openSession("Ship it")
	p.Tap("More")
	p.Shows("Hand off…")
	p.Reload()
	p.Shows("Conversation")
	time.Sleep(100 * time.Millisecond) // the history takes its step a moment later
	p.systemBack()
	p.Hides("Conversation")
}

func TestADraftThatAnotherTabHasSentGoesAndARevokedPhoneForgetsItsMessages(t *testing.T) {
	p := newPhone(t)
	p.agent("api", "Ship it")
	p.openSession("Ship it")
	p.Type("Queue a message", "Sent elsewhere")
	p.Eval(`const key = Object.keys(localStorage).find((name) => name.includes("/draft/"));
		localStorage.removeItem(key);
		dispatchEvent(new StorageEvent("storage", { key, newValue: null }))`)
	p.Holds("Queue a message", "")

	p.Type("Queue a message", "A secret plan")
	p.Tap("Send")
	p.untilOutbox("A secret plan")
	const isStored = `JSON.stringify(localStorage).includes("A secret plan")`
	p.Until("the message is among the earlier ones", isStored)
	p.desk.Succeed("skerry", "devices", "revoke", "Browser")
	p.Until("the message has been forgotten", "!"+isStored)
}

func TestALateResultClosesNoOtherSheetAndABriefsEditsCanBeDiscarded(t *testing.T) {
	desk := newDesk(t)
	desk.Script("qwen", "exec /bin/sleep 600")
	p := phoneOf(t, desk)
	p.agent("api", "Ship it")
	p.openSession("Ship it")
	p.Tap("More", "Rename")
	p.Type("Rename", " now")
	p.Locate("Save")
	p.network.Deafen()
	p.Tap("Save")
	p.systemBack()
	p.Tap("More")
	p.Shows("Hand off…")
	p.network.Cut()
	p.comeOnline()
	p.Shows("Ship it now")

	p.Tap("Hand off…")
	const isEdited = `[...document.querySelectorAll("textarea")].some((area) => area.value.includes("My own words"))`
	p.Type("The brief", "My own words")
	p.Until("the brief is edited", isEdited)
	p.Tap(translations.T("web.freshBrief"))
	p.Until("the brief is fresh", "!"+isEdited)
}
