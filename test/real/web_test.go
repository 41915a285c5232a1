//go:build agents

package real_test

import (
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestAWholeTaskIsRunFromTheWebAppAloneOverABadLink(t *testing.T) {
	w := newWorld(t)
	w.Commit("api")
	w.Succeed("skerry", "config", "set", "machine_name", "studio")
	w.Succeed("skerry", "connect", "claude-code")
	w.StartSkerry("serve")
	_, address := w.RunRelay("127.0.0.1:0")
	tap := agenttest.StartTap(t, "http://"+address)
	network := agenttest.StartNetwork(t, strings.TrimPrefix(tap.URL, "http://"))
	page := agenttest.NewBox(t).StartBrowser()
	made := w.Pair("--relay", tap.URL)
	page.Open(network.URL + "/#pair=" + made.Code)
	page.Tap("Pair")
	page.Shows("studio · Connected", "Nothing needs you")
	network.Slow(100*time.Millisecond, 200_000)

	author := launchApproveAndAnswer(w, page, network)
	page.Tap("Changes")
	page.Shows("planted.txt", "first words")
	page.Tap("Undo…", "Restore")
	agenttest.Eventually(t, "the file has gone", func() bool { return !w.Has("api/planted.txt") })
	page.Tap("Redo…", "Restore")
	agenttest.Eventually(t, "the file is back", func() bool { return w.Has("api/planted.txt") })

	w.model.On("typed here", says("Typed."))
	w.Succeed("skerry", "devices", "terminal", "Browser", "on")
	page.Tap("Terminal")
	page.Shows("Blue it is.")
	page.Type("screen", "typed here")
	page.Shows("typed here")
	w.Succeed("sleep", "1")
	page.Shoot("terminal")
	page.Tap("Enter")
	w.untilResult("Typed.")

	w.model.Forget()
	w.model.On("UNTRUSTED HISTORY", says("One finding."), says("Mended."))
	page.Tap("More", "Review…")
	page.Shows("The reviewer cannot write")
	page.Tap("Start the review", "Send the findings")
	w.untilSaid(author, "Mended.")
	page.Shows("planted task")
	page.Tap("More", "End…", "End session")
	page.Shows("Ended")

	w.model.On("one more thing", says("Resumed."))
	page.Tap("Conversation")
	page.Type("Write to resume this session", "one more thing")
	page.Tap("Send")
	page.Shows("Resumed.")
	page.Check("the conversation")
	if heard := tap.Heard(); strings.Contains(heard, "planted") || strings.Contains(heard, made.Code) {
		t.Error("the relay has heard a secret")
	}
}

// launchApproveAndAnswer starts a task, allows its command, and follows it up with a picture. It gives the session.
func launchApproveAndAnswer(w *world, page *agenttest.Browser, network *agenttest.Network) string {
	w.model.On("planted task", claudeRuns("echo first words >> planted.txt"), says("It is **planted**."))
	w.model.On("look at this", asksColour("AskUserQuestion", fields{"multiSelect": false}), says("Blue it is."))
	page.Tap("New session", "Claude Code")
	page.Select("Mode", "Asks first")
	page.Type("What should it do?", "planted task")
	page.Type("Or type a folder", "~/api")
	page.Tap("Start")

	// The link is cut while the answer is on its way.
	page.Locate("Allow")
	network.Deafen()
	page.Tap("Allow")
	w.untilResult("It is planted.")
	network.Cut()
	network.Mend()
	page.Shows("It is planted.")
	if written := w.Read("api/planted.txt"); written != "first words\n" {
		w.T.Errorf("the command has written %q", written)
	}

	w.WritePicture("shot.png")
	page.Tap("Add to the message")
	page.PickFiles("Add an image", w.Path("shot.png"))
	page.Type("Reply", "look at this")
	page.Tap("Send")
	page.Shows("Which colour?")
	page.Tap("Blue")
	session := w.untilResult("Blue it is.")
	uploaded := strings.TrimPrefix(w.Status().Outbox[0].Path, w.Home)
	if !w.model.Heard("shot.png") || w.Read(uploaded) != w.Read("shot.png") {
		w.T.Error("the picture did not arrive")
	}
	return session.ID
}

func TestTheWebAppSendsASlashAsTextAndRunsACommandOnlyWhenItIsPicked(t *testing.T) {
	claude := messageAgents()[0]
	s := claude.begin(t, false)
	page := s.StartBrowser()
	page.Open(s.Pair("--listen", "127.0.0.1:0").Link)
	page.Tap("Pair", "Sessions", "hello")
	const message = "/clear is the route that fails"
	page.Type("Reply", message)
	page.Locate("Put /clear in the field")
	page.Tap("Send")
	agenttest.Eventually(t, "the model has it, and the conversation before it", func() bool {
		return s.model.CountInConversation(message) == 1 && s.model.CountInConversation("Noted.") == 1
	})
	s.untilState(core.Done)
	page.Type("Reply", claude.command)
	page.Tap(strings.Fields(claude.command)[0])
	s.SkerryTerminalShows(claude.shown)
}
