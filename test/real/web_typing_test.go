//go:build agents

package real_test

import (
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

func pairedBrowser(box *agenttest.Box) *agenttest.Browser {
	made := box.Pair("--listen", "127.0.0.1:0")
	page := box.StartBrowser()
	page.Open(made.Link)
	page.Tap("Pair")
	page.Shows("Connected")
	return page
}

func TestTheWebAppExtendsACardWhileTypingAndPagesThroughAllOfHistory(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StorePast(600)
	box.StartSkerry("serve")
	page := pairedBrowser(box)
	typingExtendsACard(t, box, page)
	historyHasAll(t, page)
}

func historyHasAll(t *testing.T, page *agenttest.Browser) {
	page.Tap("Sessions")
	page.Shows("Show more")
	const rows = `document.body.innerText.split("Past session").length - 1`
	for page.Eval(`document.body.innerText.includes("Show more")`) == "true" {
		before := page.Eval(rows)
		page.Tap("Show more")
		agenttest.Eventually(t, "the list has grown", func() bool { return page.Eval(rows) != before })
	}
	if shown := page.Eval(rows); shown != "600" {
		t.Errorf("History ends after %s sessions", shown)
	}
}

func typingExtendsACard(t *testing.T, box *agenttest.Box, page *agenttest.Browser) {
	deadline := func() time.Time {
		at, err := time.Parse(time.RFC3339Nano, box.UntilRequests(1)[0].Deadline)
		agenttest.Must(t, err)
		return at
	}
	// Opening a field extends the deadline too, but by less than the 1.5 seconds that typing has to add here.
	typeOn := func(field string) {
		page.Type(field, "a")
		later := deadline().Add(1500 * time.Millisecond)
		agenttest.Eventually(t, "typing has extended it", func() bool {
			page.Call("Input.insertText", fields{"text": "a"})
			return deadline().After(later)
		})
	}

	hook := box.Hook("codex", agenttest.Event("api", "PermissionRequest", agenttest.Bash("make")))
	page.Tap("More ways to deny")
	typeOn("Tell the agent why, or what to do instead")
	page.Tap("Deny with this reason")
	hook.WasTold("deny")

	question := asksColour("ask_user_question", nil)
	call := fields{"tool_name": question.Tool, "tool_input": question.Input}
	box.Hook("qwen-code", agenttest.Event("web", "PermissionRequest", call))
	typeOn("Type an answer")
}

func TestTheWebAppSendsASlashAsTextAndRunsACommandByItsButton(t *testing.T) {
	claude := messageAgents()[0]
	s := claude.begin(t, false)
	page := pairedBrowser(s.Box)
	page.Tap("Sessions")
	page.Tap("hello")
	const message = "/clear is the route that fails"
	page.Type("Reply", message)
	page.Shows("Run as a command")
	checkPage(t, page, "command")
	page.Tap("Send")
	agenttest.Eventually(t, "the model has it, and the conversation before it", func() bool {
		return s.model.CountInConversation(message) == 1 && s.model.CountInConversation("Noted.") == 1
	})
	s.untilState(core.Done)
	page.Type("Reply", claude.command)
	page.Tap("Run as a command")
	s.SkerryTerminalShows(claude.shown)
}
