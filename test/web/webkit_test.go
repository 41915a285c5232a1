//go:build agents && webkit

package web_test

import (
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestWebKitPairsDecidesReadsUndoesAndTypes(t *testing.T) {
	desk := newDesk(t)
	desk.Commit("api", "auth/token.go", source)
	desk.Script("claude", "PATH=/usr/bin:/bin; stty raw -echo; echo Ready.; exec cat > ~/typed")
	desk.StartSkerry("serve")
	_, address := desk.RunRelay("127.0.0.1:0")
	p := &phone{t: t, desk: desk, relay: "http://" + address, network: agenttest.StartNetwork(t, address)}
	page := agenttest.NewBox(t).StartWebKit()
	page.Open(p.invitation())
	page.Click("Pair")
	page.Shows("studio · Connected")

	api := p.agent("api", "Fix the login bug")
	hook := p.asks(api, agenttest.Bash("git push --force origin main"))
	page.Click("More ways to deny", "Deny with a reason…")
	page.Type("Tell the agent why", "open a pull request")
	page.Reload()
	page.Until("the reason is kept", agenttest.Control("Tell the agent why")+`?.value === "open a pull request"`)
	page.Look("card")
	page.Click("Deny")
	if told := hook.WasTold("deny"); !strings.Contains(told, "open a pull request") {
		t.Errorf("the agent was told %q", told)
	}

	api.Write("auth/token.go", strings.Replace(source, "After(now)", "Before(now)", 1))
	api.Finish(richReply)
	page.Click("Sessions", "Fix the login bug")
	page.Shows("What I found")
	page.Look("reply")
	page.Click("Changes")
	page.Until("the diff has colours", `document.querySelector(".diff .keyword")`)
	page.Look("changes")
	page.Click("Undo…")
	page.Shows("ticked")
	page.Look("undo")
	page.Click("Restore")
	agenttest.Eventually(t, "the file is back", func() bool { return desk.Read("api/auth/token.go") == source })

	p.network.Cut()
	page.Shows("Offline since")
	p.network.Mend()
	desk.Succeed("skerry", "devices", "terminal", "Browser", "on")
	desk.Launch(claude, "--in", "api", "--", "Type at me")
	page.Shows("studio · Connected")
	page.Click("Back", "Type at me", "Terminal")
	page.Shows("Ready.")
	page.Type("screen", "hello")
	page.Look("terminal")
	agenttest.Eventually(t, "the keys have arrived", func() bool { return desk.Read("typed") == "hello" })
}
