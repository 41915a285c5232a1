//go:build agents

package real_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

// countTooWide is a script that counts the elements that reach past the right edge of the screen.
const countTooWide = `[...document.querySelectorAll("body *")]
	.filter((e) => e.getBoundingClientRect().right > 391).length`

// choosePicture is a script that picks shot.png in the page's file input. The file's bytes are %q, in base64.
const choosePicture = `{
	const input = document.querySelector("input[type=file]");
	const chosen = new DataTransfer();
	chosen.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], "shot.png"));
	input.files = chosen.files;
	input.dispatchEvent(new Event("change"));
}`

// checkPage checks that the page fits the screen and has had no errors.
// If SKERRY_SHOTS names a folder, it also saves a screenshot there, under this name.
func checkPage(t *testing.T, page *agenttest.Browser, name string) {
	t.Helper()
	if wide := page.Eval(countTooWide); wide != "0" || len(page.Problems) > 0 {
		t.Errorf("%s has %s parts past its edge, and %q", name, wide, page.Problems)
	}
	if folder := os.Getenv("SKERRY_SHOTS"); folder != "" {
		var shot struct{ Data string }
		agenttest.Must(t, json.Unmarshal(page.Call("Page.captureScreenshot", nil), &shot))
		picture, _ := base64.StdEncoding.DecodeString(shot.Data)
		agenttest.Must(t, os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
	}
}

func TestABrowserPairsThroughARelayAndWorksWithRealAgents(t *testing.T) {
	const hostile = "<img src=x onerror=alert(1)>"
	w := newWorld(t)
	w.Commit("api")
	w.Succeed("skerry", "config", "set", "machine_name", "studio")
	w.Succeed("skerry", "connect", "claude-code")
	w.StartSkerry("serve")
	relay, address := w.RunRelay("127.0.0.1:0")
	tap := agenttest.StartTap(t, "http://"+address)
	page := agenttest.NewBox(t).StartBrowser()
	made := w.Pair("--relay", tap.URL)
	page.Open(made.Link)
	page.Shows("Pair with a workstation")
	checkPage(t, page, "pair")
	visited := page.Eval("location.href + JSON.stringify(navigation.entries().map((e) => e.url))")
	if strings.Contains(visited, made.Code) {
		t.Error("the secret is still in the address")
	}
	page.Tap("Pair")
	page.Shows("studio · Connected", "Nothing needs you")

	w.model.On(
		"planted task",
		claudeRuns("echo '"+hostile+"' > planted.txt; git push --force origin main"),
		says("It is **planted**. "+hostile+"\n\n- one `item`\n\n```go\nfunc main() {}\n```"),
	)
	w.model.On("look at this", asksColour("AskUserQuestion", fields{"multiSelect": false}), says("Blue it is."))
	w.model.On("typed here", says("Typed."))
	page.Tap("New session")
	page.Tap("Claude Code")
	page.Tap("Asks first")
	page.Type("What should it do?", "planted task")
	page.Type("Or type a folder", "~/api")
	checkPage(t, page, "launch")
	page.Tap("Start")
	w.UntilRequests(1)
	page.Tap("Back")
	page.Tap("Inbox")
	page.Tap("More ways to allow")
	page.Shows(hostile, "Rewrites", "Allow for this session")
	checkPage(t, page, "card")
	page.Tap("Allow")
	page.Tap("Done")
	page.Shows("It is planted. "+hostile, "func main() {}")
	page.Tap("Failed:")
	checkPage(t, page, "timeline")
	page.Tap("Changes")
	page.Tap("planted.txt")
	page.Shows(hostile)
	checkPage(t, page, "changes")

	page.Tap("Conversation")
	w.WritePicture("shot.png")
	picture := w.Read("shot.png")
	page.Eval(fmt.Sprintf(choosePicture, base64.StdEncoding.EncodeToString([]byte(picture))))
	page.Shows("shot.png")
	page.Type("Reply", "look at this")
	page.Tap("Send")
	page.Shows("Which colour?")
	checkPage(t, page, "question")
	page.Tap("Blue")
	w.untilResult("Blue it is.")
	uploaded := strings.TrimPrefix(w.Status().Outbox[0].Path, w.Home)
	if !w.model.Heard("shot.png") || w.Read(uploaded) != picture {
		t.Error("the picture did not arrive")
	}

	page.Tap("Terminal")
	page.Shows("may not use terminals")
	w.Succeed("skerry", "devices", "terminal", "Browser", "on")
	page.Tap("Connect again")
	page.Shows("Blue it is.")
	page.Type("screen", "typed here")
	page.Shows("typed here")
	w.Succeed("sleep", "1")
	checkPage(t, page, "terminal")
	page.Tap("Enter")
	author := w.untilResult("Typed.")

	page.Tap("More")
	checkPage(t, page, "menu")
	page.Tap("Review…")
	page.Shows("The reviewer cannot write")
	checkPage(t, page, "review")
	w.model.Forget()
	w.model.On("UNTRUSTED HISTORY", says("One finding."), says("Mended."))
	page.Tap("Start the review")
	page.Tap("Send the findings")
	w.untilSaid(author.ID, "Mended.")
	w.Succeed("skerry", "end", author.ID)
	page.Tap("Back")
	page.Shows("History")
	checkPage(t, page, "sessions")
	page.Type("Search everything", "Mended")
	page.Tap("Mended.")
	page.Tap("Resume")
	w.Until("the session is resumed", func(s agenttest.Status) bool {
		return s.Sessions[0].State != "ended" && s.Sessions[1].State != "ended"
	})
	if heard := tap.Heard(); strings.Contains(heard, "planted") || strings.Contains(heard, made.Code) {
		t.Error("the relay has heard a secret")
	}

	page.Eval("navigator.serviceWorker.ready.then(() => {})")
	relay.Stop(syscall.SIGKILL)
	page.Open(tap.URL + "/#settings")
	page.Shows("studio · Offline since", "What you see is out of date", "Turn alerts on")
	checkPage(t, page, "offline")
}

func TestAnInstalledAppPairsByATypedCodeOnTheDirectRoute(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StartSkerry("serve")
	made := box.Pair("--listen", "127.0.0.1:0")
	page := box.StartBrowser()
	page.Open(made.Address)
	page.Type("Code or link", "https://elsewhere.test/#pair="+made.Code)
	page.Tap("Pair")
	page.Shows("only workstations at its own address")
	if problems := page.Call("Page.getInstallabilityErrors", nil); string(problems) != `{"installabilityErrors":[]}` {
		t.Errorf("it cannot be installed: %s", problems)
	}
	page.Open(made.Address)
	page.Type("Code or link", strings.ToLower(made.Code))
	page.Tap("Pair")
	page.Shows("Connected")
	if thrown := page.Eval(`try { document.body.innerHTML = "<b>x</b>" } catch (e) { e.name }`); thrown != "TypeError" {
		t.Errorf("a script can write HTML: %q", thrown)
	}
}
