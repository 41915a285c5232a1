package phone_test

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/test/agenttest"
	"skerry/translations"
	"skerry/ui/phone"
	"skerry/ui/widgets/theme"
)

// restart starts the app's view afresh, with only what it has stored.
func (h *handset) restart() {
	h.view.Close()
	h.view = phone.New(h.Env, theme.Dark, h.Window.Canvas())
	h.Window.SetContent(h.view.Content)
	h.Window.Resize(screen)
	h.FollowClient(h.view.Render)
}

// holdUp loses what the phone sends, until the function that it gives is called.
func (h *handset) holdUp() (release func()) {
	h.tap.Meddle(func(toDevice bool, f link.Frame) []link.Frame {
		if toDevice {
			return []link.Frame{f}
		}
		return nil
	})
	return func() {
		h.tap.Meddle(nil)
		h.tap.Shut(false) // the phone connects again, and repeats what has had no answer
	}
}

func TestATapLocksTheCardAndThePlainDenyTakesTheTypedReason(t *testing.T) {
	h := paired(t)
	hook := h.Ask(claude, "api", agenttest.Bash("make"))
	h.press("More ways to deny")
	h.Type("Use the script.")
	h.restart()
	h.Shows("Use the script.")
	release := h.holdUp()
	h.press("Deny")
	h.Shows("Sending…")
	h.Pass(time.Second)
	if h.Button("Allow").OnTapped != nil {
		t.Error("Allow can still be pressed")
	}
	release()
	if told := hook.WasTold("deny"); !strings.Contains(told, "Use the script.") {
		t.Errorf("the agent was told %q", told)
	}
}

func TestALastingRuleTakesAConfirmationOfItsOwn(t *testing.T) {
	h := paired(t)
	hook := h.Ask(claude, "api", agenttest.Bash("make"))
	h.press("More ways to allow")
	h.press("Always allow…")
	h.Button("Always allow").OnTapped() // the second half of a double tap
	if strings.Contains(h.Text(), "Sending…") {
		t.Error("the rule is being saved")
	}
	h.press("Always allow")
	hook.WasTold("allow")
}

func TestTheInboxSaysWhenItCannotKnowAndOffersToPairAgain(t *testing.T) {
	h := paired(t)
	h.press("Settings")
	h.Shows("It sends no alerts to this phone.")
	h.press("Inbox")
	h.tap.Shut(true)
	h.Shows("Cannot tell if anything needs you")
	h.tap.Shut(false)
	h.Shows("Nothing needs you")
	agenttest.Must(t, h.Core.Do(core.Revoke{Device: "Phone"}))
	h.Shows("desk has removed this phone")
	h.press("Pair again")
	h.Shows("Pair with a workstation")
}

func TestDraftsOutlastTheAppAndAMessageWaitsForItsPicture(t *testing.T) {
	h := paired(t)
	h.Script("claude", "cat")
	h.Actor(claude, "s", "api").Prompt("Paint the fence")
	h.press("New session")
	h.Field("What should it do?").SetText("Half a task")
	h.view.Back()
	h.press("Sessions")
	h.press("Paint the fence")
	const field = "Queue a message for the end of this turn"
	h.Field(field).SetText("See this")
	h.restart()
	h.press("New session")
	if task := h.Field("What should it do?").Text; task != "Half a task" {
		t.Errorf("the task is %q", task)
	}
	h.view.Back()
	h.press("Sessions")
	h.press("Paint the fence")
	h.Until("the draft is back", func() bool { return h.Field(field).Text == "See this" })

	h.picture = []byte(strings.Repeat(rand.Text(), 20_000))
	release := h.holdUp()
	h.press("Add an image")
	h.Button("Cancel")
	h.press("Send")
	release()
	h.Until("both have arrived", func() bool { return len(agenttest.Query(h.Core, core.OutboxItems{})) == 2 })
	if first := agenttest.Query(h.Core, core.OutboxItems{})[0]; first.Kind != core.OutboxFile {
		t.Errorf("%q has overtaken the picture", first.Text)
	}
	for _, text := range []string{"third", "fourth", "fifth"} {
		agenttest.Must(t, h.Core.Do(core.SendMessage{Session: h.Session("s").ID, Text: text}))
	}
	h.Shows("fifth")
}

func TestTitlesAreSearchedHistoryIsFilteredAndTodayFits(t *testing.T) {
	h := paired(t)
	painter := h.Actor(claude, "s", "garden")
	painter.Prompt("Paint the fence")
	painter.Write("fence.txt", "white")
	painter.Finish("Painted.")
	painter.Send("SessionEnd")
	h.press("Sessions")
	h.Field("Search everything").SetText("garden")
	h.Pass(time.Second)
	h.Shows("desk:garden", "Paint the fence")
	h.Field("Search everything").SetText("")
	h.press("Filter")
	h.press("Time · All")
	h.press("Yesterday")
	h.Lacks("Paint the fence")
	h.Shows(translations.T("history.noMatch"))
	h.press("Today")
	h.Shows("Finished tasks", "Paint the fence")
	h.press("Previous day")
	h.Shows("A quiet day")
	h.press("Next day") // which checks that the empty page fits
}
