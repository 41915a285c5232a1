//go:build agents

package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skerry/test/agenttest"
	"skerry/translations"
)

const richReply = "## What I found\n\nThe token was compared **before** it was decoded, in `auth/token_check.go`. " +
	"See [the notes](https://example.com/notes).\n\n" +
	"| Case | Before | After |\n|---|---|--:|\n| Expired | accepted | 401 |\n| Forged | accepted | 401 |\n\n" +
	"1. Move the check\n   - decode first\n   - then compare\n2. Add a test\n\n- [x] Fixed\n- [ ] Released\n\n" +
	"```go\nfunc valid(t Token) bool {\n\treturn t.a*t.b == 0 && t.snake_case_name != \"\" // both\n}\n```\n"

const source = `package auth

import "time"

// valid reports whether a token may be used.
func valid(token Token, now time.Time) bool {
	if token.Signature == "" {
		return false
	}
	return token.Expires.After(now)
}
`

// findSerious is a script that has axe-core list the serious faults of the page.
const findSerious = `axe.run({ resultTypes: ["violations"] }).then(({ violations }) => "faults:" + violations
	.filter((fault) => ["serious", "critical"].includes(fault.impact))
	.map((fault) => fault.id + " " + fault.nodes.map((node) => node.html + node.failureSummary)).join("\n"))`

// A tour looks at each state of the app. It takes turns between a small phone in the light and a tablet in the dark,
// and with screenshots it has every size in both.
type tour struct {
	*phone
	axe  string
	seen int
}

type screen struct {
	width, height int
	scheme        string
}

func (r *tour) screens() []screen {
	if agenttest.ShotsFolder() == "" {
		return []screen{[]screen{{360, 640, "light"}, {820, 1180, "dark"}}[r.seen%2]}
	}
	return []screen{{360, 640, "light"}, {390, 844, "dark"}, {820, 1180, "light"}, {844, 390, "dark"}}
}

func (r *tour) look(name string) {
	r.t.Helper()
	r.seen++
	if r.Eval("typeof axe") != "object" {
		r.Eval(r.axe)
	}
	for _, s := range r.screens() {
		r.SetScreen(s.width, s.height)
		r.Call(
			"Emulation.setEmulatedMedia",
			fields{"features": []fields{{"name": "prefers-color-scheme", "value": s.scheme}}},
		)
		time.Sleep(200 * time.Millisecond)
		r.Until("the page is still", `!document.querySelector("[data-unsettled], [role=progressbar]")`)
		time.Sleep(200 * time.Millisecond) // controls fade in
		r.Check(name)
		r.Shoot(fmt.Sprintf("%dx%d-%s", s.width, s.height, name))
		if faults := r.Eval(findSerious); faults != "faults:" {
			r.t.Errorf("%s at %v has the %s", name, s, faults)
		}
	}
	r.SetScreen(390, 844)
}

func newTour(t *testing.T, p *phone) *tour {
	axe, err := os.ReadFile(filepath.Join(agenttest.Root(), ".tools/agents/node_modules/axe-core/axe.min.js"))
	agenttest.Must(t, err)
	return &tour{phone: p, axe: string(axe)}
}

func TestTheInboxAndItsCardsFitEveryScreenAndAreAccessible(t *testing.T) {
	r := newTour(t, unpairedPhone(t, newDesk(t)))
	r.Open(r.network.URL)
	r.Shows("Scan the code")
	r.look("pair")
	r.Open(r.invitation())
	r.Tap("Pair")
	r.Shows("Nothing needs you")
	r.look("calm")

	r.agent("billing", "Add a rate limiter").Finish("The limiter allows 100 calls a minute.")
	r.agent("docs", "Rewrite the guide").Send("StopFailure", fields{"error": "server_error"})
	r.asks(r.agent("web", "Ship the release"), agenttest.Bash("npm test && git push --force origin main"))
	api := r.agent("api", "Fix the login bug")
	edit := fields{"file_path": r.desk.Path("api/auth/token.go"), "content": strings.Repeat(source, 4)}
	r.asks(api, fields{"tool_name": "Write", "tool_input": edit})
	r.Shows("Rewrites", "1 of 2")
	r.look("risky")
	r.Tap("More ways to deny")
	r.look("denials")
	r.Tap("Deny with a reason…")
	r.Type("Tell the agent why", "Open a pull request instead.")
	r.look("reason")
	r.Tap("Deny")
	r.Shows("package auth")
	r.look("edit")
	r.Tap("More ways to allow", "Always allow…")
	r.look("rule")
	r.Tap("Close", "Allow")
	r.desk.UntilRequests(0)

	r.asks(api, plan(richReply))
	r.Shows("What I found")
	r.look("plan")
	r.Tap("Approve")
	r.desk.UntilRequests(0)
	r.asks(api, questions(question("Which database should the service use?", true, "Postgres", "SQLite", "MySQL")))
	r.Tap("SQLite")
	r.look("question")
	r.Tap("Send")
	r.desk.UntilRequests(0)
	r.Hides("Answer")
	r.look("inbox")

	r.Tap("Settings")
	r.look("settings")
	r.Tap("Inbox")
	r.network.Cut()
	r.Shows("Offline since")
	r.look("offline")
	r.comeOnline()
	r.Shows("Connected")
	r.desk.Succeed("skerry", "devices", "revoke", "Browser")
	r.Shows("Pair again")
	r.look("removed")
}

func TestASessionAndTheListsFitEveryScreenAndAreAccessible(t *testing.T) {
	desk := newDesk(t)
	desk.StorePast(40)
	desk.Commit("api", "auth/token.go", strings.Repeat(source, 8))
	desk.Script("claude", "echo Ready.; exec /bin/sleep 600")
	r := newTour(t, phoneOf(t, desk))
	r.agent("web", "Ship the release")
	api := r.agent("api", "Fix the login bug")
	api.Write("auth/token.go", strings.Replace(strings.Repeat(source, 8), "After(now)", "After(now.Add(skew))", 1))
	api.Write("auth/token_test.go", source)
	api.Run("ls missing")
	api.Finish(richReply)
	r.Tap("Sessions")
	r.look("sessions")
	r.Tap("Fix the login bug")
	r.Shows("What I found")
	r.look("reply")
	r.Swipe(400)
	r.Shows("Latest")
	r.Tap("Failed", "Edited 2")
	r.look("steps")
	r.Tap("Changes")
	r.Until("the diff has colours", `document.querySelector(".diff .keyword")`)
	r.look("changes")
	r.Tap("Undo…")
	r.Shows("ticked")
	r.look("undo")
	r.Tap("Close", "More")
	r.look("menu")
	r.Tap("Hand off…")
	r.Shows("starts in the same folder")
	r.look("handoff")
	r.Tap("Back")
	desk.Succeed("skerry", "devices", "terminal", "Browser", "on")
	r.Tap("Shell")
	r.Until("the shell has opened", `document.querySelector(".screen:not([aria-busy])")`)
	r.look("shell")

	api.Prompt("Now release it")
	r.Tap("Conversation")
	for _, text := range []string{"Then update the changelog", "And tell me the version"} {
		r.Type("Queue a message", text)
		r.Tap("Send")
	}
	desk.WritePicture("shot.png")
	r.Tap("Add to the message")
	r.PickFiles("Add an image", desk.Path("shot.png"))
	r.Type("Queue a message", "Look at @tok")
	r.Shows("token_test.go")
	r.look("composer")
	r.asks(api, agenttest.Bash("go test ./..."))
	r.Tap(translations.T("composer.toReason"))
	r.Shows("Wants to run")
	r.look("asking")

	r.Tap("Back", "History")
	r.Shows("Past session 1")
	r.look("history")
	r.Type("Search everything", "login")
	r.Shows("In conversations")
	r.look("search")
	r.Tap("Clear", "Today")
	r.Shows("Finished tasks")
	r.look("today")
	r.Tap("Back", "New session")
	r.Shows("New worktree")
	r.look("launch")

	r.Tap("Back", "Inbox")
	r.Eval(`document.documentElement.style.fontSize = "150%"`)
	r.look("large-text")
}
