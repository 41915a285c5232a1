//go:build agents

package web_test

import (
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestTheInboxSaysWhenItCannotKnowAndWhenThePhoneWasRemoved(t *testing.T) {
	p := newPhone(t)
	p.Shows("Nothing needs you")
	p.network.Cut()
	p.Shows("Cannot tell if anything needs you", "out of reach since", "Offline since")
	p.Hides("Nothing needs you")
	p.Tap("Sessions")
	p.Type("Search everything", "anything")
	p.Shows("studio is offline")
	p.Tap("Clear", "Inbox")

	p.comeOnline()
	p.agent("docs", "Rewrite the guide").Finish("Rewritten.")
	p.Shows("Rewritten.")
	p.Eval("navigator.serviceWorker.ready.then(() => {})")
	p.network.Cut()
	p.Reload()
	p.Shows("Rewritten.", "This may have changed since", "Offline")

	p.comeOnline()
	p.Shows("Connected")
	p.Hides("This may have changed since")
	p.desk.Succeed("skerry", "devices", "revoke", "Browser")
	p.Shows("studio has removed this phone")
	p.Reload()
	p.Shows("studio has removed this phone")
	if kept := p.Eval("JSON.stringify(localStorage)"); strings.Contains(kept, "Rewritten") {
		t.Errorf("the phone has kept %s", kept)
	}
	p.Tap("Pair again")
	p.Type("Code or link", p.invitation())
	p.Tap("Pair")
	p.Shows("studio · Connected", "Rewritten.")
}

func TestAnEndThatKeepsItsWorktreeIsShownAsDone(t *testing.T) {
	desk := newDesk(t)
	desk.Commit("api")
	desk.Script("claude", "echo work > unsaved.txt; echo Ready.; exec /bin/sleep 600")
	p := phoneOf(t, desk)
	desk.Succeed("skerry", "devices", "terminal", "Browser", "on")
	p.Tap("New session")
	p.Type("What should it do?", "Tidy up")
	p.Type("Or type a folder", "~/api")
	p.Tap("New worktree", "Start", "Terminal")
	p.Shows("Ready.")
	p.Tap("More", "End…", "End session")
	p.Until("the notice is one of success", `document.querySelector(".toast.done")?.innerText.includes("was kept")`)
	p.Tap("Close", "Replay")
	p.Shows("Ready.")
}

func TestChangesWarnStayLiveAndAreUndoneByFileAndByTurn(t *testing.T) {
	desk := newDesk(t)
	desk.Commit(
		"api",
		"shared.go",
		"package shared\n",
		"long.txt",
		strings.Repeat("line\n", 30)+"hidden\nline\nline\nline\nend\n",
	)
	p := phoneOf(t, desk)
	api := p.agent("api", "First task")
	api.Write("shared.go", "package first\n")
	api.Write("long.txt", strings.Repeat("line\n", 30)+"hidden\nline\nline\nline\nthe end\n")
	api.Finish("Done.")
	p.openSession("First task")
	p.Tap("Changes")
	p.Shows("package first", "2 files")
	p.Until("the code has colours", `document.querySelector(".diff .keyword")?.innerText.startsWith("package")`)
	p.Hides("hidden")
	p.Tap("unchanged lines")
	p.Shows("hidden")
	p.Tap("Seen")
	p.Shows("1 of 2 seen")

	other := p.agent("api", "Other task")
	other.Write("shared.go", "package other\n")
	other.Finish("Done.")
	p.Shows("changed since")
	api.Prompt("Second task")
	api.Write("second.txt", "second\n")
	api.Write("third.txt", "third\n")
	api.Finish("Done.")
	p.Shows("4 files")

	p.Tap("Which changes", "Second task")
	p.Shows("2 files", "second.txt")
	p.Hides("shared.go")
	p.Tap("More for this file", "Restore…", "Restore")
	agenttest.Eventually(t, "the one file has gone", func() bool { return !desk.Has("api/second.txt") })
	if !desk.Has("api/third.txt") {
		t.Error("the other file has gone too")
	}
	p.Tap("Which changes", "First task", "Undo…")
	p.Shows("1 of 2 ticked")
	p.Tap("Restore")
	agenttest.Eventually(
		t,
		"the turn is undone",
		func() bool { return strings.HasSuffix(desk.Read("api/long.txt"), "\nend\n") },
	)
	if got := desk.Read("api/shared.go"); got != "package other\n" {
		t.Errorf("the other session's file has become %q", got)
	}
}

func TestWhatAgentsWriteIsDrawnAndNeverBecomesMarkupOrLoadsAnything(t *testing.T) {
	const hostile = `<img src="/bait" onerror="alert(1)">`
	p := newPhone(t)
	api := p.agent("api", hostile)
	api.Write("<b>name.html", hostile)
	reply := richReply + "\n" + hostile + "\n\n![a picture](/bait) [run this](javascript:alert(1)) " + hostile
	api.Finish(reply + "\n\n" + strings.Repeat(">", 3000) + " deep")
	p.openSession("<img")
	p.Shows(`t.a*t.b == 0 && t.snake_case_name`, hostile, "Image: a picture", "deep")
	p.Until("the reply is drawn", `["table td.right", "ol > li > ul > li", ".document code", ".document strong"]
		.every((part) => document.querySelector(part))`)
	p.Tap("run this")
	p.Shows("javascript:alert(1)")
	p.Hides("Open in the browser")
	p.systemBack()
	p.Tap("the notes")
	p.Shows("https://example.com/notes", "Open in the browser")
	p.Tap("Close", "Changes")
	p.Shows("<b>name.html")
	loaded := p.Eval(`performance.getEntriesByType("resource").map((entry) => entry.name).join()`)
	if strings.Contains(loaded, "bait") || strings.Contains(loaded, "later/") || !strings.Contains(loaded, "main.js") {
		t.Errorf("the page has loaded %s", loaded)
	}
	if thrown := p.Eval(`try { document.body.innerHTML = "<b>x</b>" } catch (e) { e.name }`); thrown != "TypeError" {
		t.Errorf("a script can write HTML: %q", thrown)
	}
	p.Eval("new Promise((resolve) => setTimeout(resolve, 100))")
	p.Problems = nil // that attempt was one
}
