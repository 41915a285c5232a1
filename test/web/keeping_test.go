//go:build agents

package web_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/translations"
)

func TestEveryDraftOutlastsReloadsSheetsAndOtherRequests(t *testing.T) {
	desk := newDesk(t)
	desk.Script("claude", "exec /bin/sleep 600")
	desk.WritePicture("shot.png")
	p := phoneOf(t, desk)
	api := p.agent("api", "Ship it")
	p.Tap("New session")
	p.Type("What should it do?", "Half a task")
	p.PickFiles("Add an image", desk.Path("shot.png"))
	p.Shows("shot.png")
	p.systemBack()
	p.openSession("Ship it")
	p.Type("Queue a message", "Half a message")
	p.Tap("More", "Rename")
	p.Type("Rename", " now")
	p.systemBack()

	p.asks(api, questions(question("Which database?", false, "Postgres", "SQLite")))
	p.Type("Type an answer", "Half an answer")
	p.Tap("Back", "Inbox")
	p.Holds("Type an answer", "Half an answer")
	p.asks(p.agent("web", "Push it"), agenttest.Bash("git push --force origin main"))
	p.Shows("2 of 2")
	p.Reload()
	p.Holds("Type an answer", "Half an answer")

	desk.Succeed("skerry", "answer", desk.UntilRequests(2)[0].ID, "SQLite")
	p.Shows("Wants to run")
	p.openSession("Ship it")
	p.Holds("Queue a message", "Half a message\nHalf an answer")
	p.Tap("More", "Rename")
	p.Holds("Rename", "Ship it now")
	p.Tap("Save")
	p.Shows("Ship it now")
	p.Tap("Back", "New session")
	p.Holds("What should it do?", "Half a task")
	p.Shows("shot.png")
}

func TestWhatIsTriedAgainAfterACutLinkArrivesOnce(t *testing.T) {
	desk := newDesk(t)
	desk.Script("claude", "echo started >> ~/starts; exec /bin/sleep 600")
	p := phoneOf(t, desk)
	p.agent("api", "Ship it")
	p.openSession("Ship it")
	p.Eval("navigator.serviceWorker.ready.then(() => {})")
	// loseAnswer has the phone's next action arrive, and the page start afresh before it hears of that.
	loseAnswer := func(button string, hasArrived func() bool) {
		p.Locate(button)
		p.network.Deafen()
		p.Tap(button)
		agenttest.Eventually(t, "it has arrived", hasArrived)
		p.network.Cut()
		p.network.Mend()
		p.Reload()
	}
	p.Type("Queue a message", "Only once")
	loseAnswer("Send", func() bool { return p.outbox() == "Only once" })
	p.Shows("Queued")
	p.Hides("may not have arrived")

	p.network.Cut()
	p.Shows("Offline since")
	p.Type("Reply", "Later")
	p.Tap("Send")
	p.Shows("studio is offline")
	p.comeOnline()
	p.Shows("Connected")
	p.Type("Queue a message", "Last")
	p.Tap("Send")
	p.Shows(translations.T("web.behind"))
	p.Tap("Try again")
	p.untilOutbox("Only once|Later")
	p.Tap("Try again")
	p.untilOutbox("Only once|Later|Last")

	p.Tap("Back", "New session")
	p.Type("What should it do?", "Start once")
	loseAnswer("Start", func() bool { return desk.Has("starts") })
	p.Tap("Start")
	p.Shows("Conversation")
	if sessions := desk.Status().Sessions; len(sessions) != 2 || desk.Read("starts") != "started\n" {
		t.Errorf("there are %d sessions", len(sessions))
	}
}

func TestAMessageWaitsForItsFilesWhoseUploadShowsProgressAndCanBeCancelled(t *testing.T) {
	p := newPhone(t)
	p.desk.Write("photo.jpg", strings.Repeat(rand.Text(), 40_000))
	p.agent("api", "Ship it")
	p.openSession("Ship it")
	p.Tap("Add to the message")
	p.PickFiles("Add a file", p.desk.Path("photo.jpg"))
	p.Type("Queue a message", "See this")
	p.network.Slow(20*time.Millisecond, 50_000)
	p.Tap("Send")
	p.Until("some of it has gone", `document.querySelector(".queued progress")?.value > 0`)
	p.Tap("Cancel")
	p.Holds("Queue a message", "See this")
	p.network.Slow(0, 0)
	if sent := p.outbox(); sent != "" {
		t.Errorf("the workstation has %q", sent)
	}
	p.Tap("Send")
	p.Type("Queue a message", "And then this")
	p.Tap("Send")
	p.untilOutbox("photo.jpg|See this|And then this")
}

func TestAllOfTheQueueIsShownAndCanBeEditedAndSentNow(t *testing.T) {
	p := newPhone(t)
	api := p.agent("api", "Ship it")
	p.openSession("Ship it")
	for _, text := range []string{"one", "two", "three", "four", "five"} {
		p.desk.Succeed("skerry", "send", p.desk.Status().Sessions[0].ID, "--", "Message "+text)
	}
	p.Until("all five are listed", `document.querySelectorAll(".queued").length === 5`)
	p.Tap("Take it back")
	p.Hides("Message one")
	p.Tap("Edit the message")
	p.Type("Edit the message", ", reworded")
	p.Tap("Save")
	p.untilOutbox("Message two, reworded|Message three|Message four|Message five")
	api.Send("StopFailure", fields{"error": "server_error"})
	p.Tap("Send now")
	agenttest.Eventually(t, "the message is released", func() bool {
		items, err := core.Ask(t.Context(), p.desk.Dial(), core.OutboxItems{})
		return err == nil && slices.ContainsFunc(items, func(item core.OutboxItem) bool { return !item.Held() })
	})
}

// longSession gives a session 200 turns, each with a command that fails, so that nothing folds.
func (p *phone) longSession(title string) *agenttest.Actor {
	actor := p.desk.Actor(claude, core.NewID(), "nowhere")
	actor.Direct = true
	actor.Prompt(title)
	for n := range 200 {
		call := agenttest.Bash(fmt.Sprintf("make part%03d", n))
		call["tool_use_id"] = core.NewID()
		actor.Send("PreToolUse", call)
		actor.Send("PostToolUseFailure", call, fields{"error": fmt.Sprintf("Exit code 1\nreason%03d\nmore\nand more", n)})
	}
	return actor
}

func TestThePlaceOpenStepsFiltersAndSearchAreKept(t *testing.T) {
	p := newPhone(t)
	p.agent("web", "Other work")
	long := p.longSession("Long work")
	p.Tap("Sessions", "Project", "nowhere")
	p.Hides("Other work")
	p.Tap("Long work")
	p.untilInSight("part199")

	// Older steps come without moving what is in sight, and so do new ones.
	p.Until("an early step is in the page", `(document.querySelector(".virtual").scrollBy(0, -300),
		document.body.innerText.includes("part020"))`)
	p.Tap("part020")
	p.Shows("and more")
	place := p.untilInSight("part020")
	stays := func(when string) {
		t.Helper()
		agenttest.Eventually(t, "the place is kept "+when, func() bool { return p.untilInSight("part020") == place })
		p.Shows("and more")
	}
	long.Send("PreToolUse", agenttest.Bash("make news"), fields{"tool_use_id": "news"})
	p.Shows("make news")
	time.Sleep(time.Second)
	stays("as the session goes on")
	p.Reload()
	stays("after a reload")
	p.systemBack()
	p.Shows("nowhere", "Long work")
	p.Hides("Other work")
	p.Tap("Long work")
	stays("after leaving")
	p.Tap("Latest")
	p.untilInSight("make news")

	// The keyboard takes half of the screen, and iOS also pans the page.
	p.SetScreen(390, 420)
	p.untilInSight("make news")
	p.Eval(`Object.defineProperties(visualViewport, { height: { value: 300 }, offsetTop: { value: 120 } });
		visualViewport.dispatchEvent(new Event("scroll"))`)
	p.Until("the field is in what is visible", `((box) => box.top > 120 && box.bottom <= 420 && box.bottom > 380)(`+
		agenttest.Control("Queue a message")+`.getBoundingClientRect()) && document.body.getBoundingClientRect().top === 120`)
	p.SetScreen(390, 844)
	p.Reload()

	p.Tap("Back")
	p.Type("Search everything", "other WEB")
	p.Tap("Other work", "Back")
	p.Holds("Search everything", "other WEB")
	p.Tap("Clear")
	p.Type("Search everything", "part077")
	p.Tap("make part077")
	p.untilInSight("part077")
	p.Until("the hit is marked", `document.querySelector(".marked")?.innerText.includes("part077")`)
	p.Reload()
	p.systemBack()
	p.Holds("Search everything", "part077")
}

func TestHistoryGoesBackToTheFirstSession(t *testing.T) {
	desk := newDesk(t)
	desk.StorePast(600)
	p := phoneOf(t, desk)
	p.Tap("Sessions", "History")
	agenttest.Eventually(t, "the oldest is listed", func() bool {
		p.Eval(`document.querySelector(".virtual").scrollBy(0, 1e6)`)
		return strings.Contains(p.Text(), "Past session 600")
	})
	p.Tap("Past session 599", "Back")
	p.untilInSight("Past session 599")
}

func TestALinkThatDiedWhileTheAppWasAwayIsReplacedOnItsReturn(t *testing.T) {
	p := newPhone(t)
	api := p.agent("api", "Ship it")
	p.SetInFront(false)
	p.network.Forget()
	hook := p.asks(api, agenttest.Bash("make"))
	// Without the test that a return sets off, the link would be given up only after this has run out.
	p.Eval(`globalThis.isLate = false; setTimeout(() => (isLate = true), 10_000)`)
	p.SetInFront(true)
	p.Tap("Allow")
	hook.WasTold("allow")
	if p.Eval("isLate") != "false" {
		t.Error("the app has waited for the dead link")
	}
}

func TestTheTerminalIsLoadedOnFirstUseAndHasTheKeysThatAgentsUse(t *testing.T) {
	desk := newDesk(t)
	desk.Script("claude", "PATH=/usr/bin:/bin; stty raw -echo; echo Ready.; exec cat > ~/typed")
	desk.Commit("api")
	p := phoneOf(t, desk)
	desk.Launch(claude, "--in", "api", "--", "Type at me")
	p.openSession("Type at me")
	p.Tap("Terminal")
	p.Shows("may not use terminals")
	desk.Succeed("skerry", "devices", "terminal", "Browser", "on")
	p.Tap("Connect again")
	p.Shows("Ready.")
	p.Tap("Shift+Tab", "Tab", "Up", "Ctrl+C", "Ctrl")
	p.Type("screen", "r")
	p.Call("Input.insertText", fields{"text": "é日"})
	p.Tap("Enter", "Esc")
	agenttest.Eventually(
		t,
		"the keys have arrived",
		func() bool { return strings.HasSuffix(desk.Read("typed"), "\r\x1b") },
	)
	if typed := desk.Read("typed"); typed != "\x1b[Z\t\x1b[A\x03\x12é日\r\x1b" {
		t.Errorf("the terminal got %q", typed)
	}
}
