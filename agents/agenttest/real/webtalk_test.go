//go:build agents

package real_test

import (
	"testing"
	"time"

	"skerry/agents/agenttest"
)

func pairedBrowser(box *agenttest.Box) *agenttest.Browser {
	made := box.Pair("--listen", "127.0.0.1:0")
	page := box.StartBrowser()
	page.Open(made.Link)
	page.Tap("Pair")
	page.Shows("Connected")
	return page
}

func TestTheWebAppPagesThroughAllOfHistory(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StorePast(600)
	box.StartSkerry("serve")
	page := pairedBrowser(box)
	page.Tap("Sessions")
	page.Shows("Show more")
	const rows = `document.querySelectorAll(".tile").length`
	for page.Eval(`document.body.innerText.includes("Show more")`) == "true" {
		before := page.Eval(rows)
		page.Tap("Show more")
		agenttest.Eventually(t, "the list has grown", func() bool { return page.Eval(rows) != before })
	}
	if shown := page.Eval(rows); shown != "600" {
		t.Errorf("History ends after %s sessions", shown)
	}
}

func TestTypingInTheWebAppExtendsACardsCountdown(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StartSkerry("serve")
	page := pairedBrowser(box)
	deadline := func() time.Time {
		at, err := time.Parse(time.RFC3339Nano, box.UntilRequests(1)[0].Deadline)
		agenttest.Must(t, err)
		return at
	}
	// Opening a field extends it too, but by less than this.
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
