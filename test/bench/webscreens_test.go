//go:build linux

package bench_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// timeMove is a script that makes a move in the page, and waits until the page shows the move's text and is still.
// It returns the milliseconds until the frame after the last change, or the page's text if it gives up waiting.
const timeMove = `async ({ Do, With, Shows }) => {
	const [stillMs, patienceMs] = [60, 8000];
	const buttons = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button")];
	const button = buttons.find((b) => [b.ariaLabel, b.innerText].includes(With))
		?? buttons.find((b) => b.innerText.includes(With));
	const acts = {
		go: () => (location.hash = With),
		tap: () => button.click(),
		escape: () => document.querySelector("dialog[open]").close(),
		search: () => Object.assign(document.querySelector("input"), { value: With }).dispatchEvent(new Event("input")),
	};
	let paintedAt = 0;
	let unpainted = 0;
	const changed = () => {
		unpainted++;
		requestAnimationFrame(() => setTimeout(() => {
			unpainted--;
			paintedAt = performance.now();
		}));
	};
	const observer = new MutationObserver(changed);
	observer.observe(document, { childList: true, subtree: true, characterData: true });
	const start = performance.now();
	acts[Do]();
	changed();
	const isBusy = () => unpainted > 0 || document.querySelector("[aria-busy]");
	const isStill = () => !isBusy() && performance.now() - paintedAt > stillMs;
	while (!isStill() || !document.body.innerText.includes(Shows)) {
		if (performance.now() - start > patienceMs) return document.body.innerText;
		await new Promise((resolve) => setTimeout(resolve, 20));
	}
	observer.disconnect();
	return paintedAt - start;
}`

func (s *screenFixture) webMoves() []move {
	return []move{
		{"Sessions and History", "go", "sessions", "History"},
		{"Search, a common word", "search", s.Common, " " + s.Common + " "},
		{"Search, an absent word", "search", s.Absent, "Nothing found."},
		{"Search, an unusual word", "search", s.Unusual, s.Unusual},
		{"A session", "go", "session=" + s.Typical, s.typical},
		{"The longest session", "go", "session=" + s.Longest, s.longest},
		{"Its earlier steps", "tap", "Earlier", s.longest},
		{"", "go", "session=" + s.Worker, "Edited note6.md"},
		{"Changes of a session", "tap", "Changes", "note1.md"},
		{"A small diff", "tap", "note1.md", "note1.md"},
		{"Changes in git", "tap", "Git", "package0"},
		{"A session's menu", "tap", "More", "Hand off…"},
		{"Hand off", "tap", "Hand off…", "Hand off “"},
		{"", "escape", "", ""},
		{"", "go", "session=" + s.bigDiff, "Done."},
		{"", "tap", "Changes", "big.go"},
		{"A diff of 20,000 lines", "tap", "big.go", "compute"},
		{"", "go", "session=" + s.launched, "Terminal"},
		{"Terminal", "tap", "Terminal", "Built."},
		{"Launcher", "go", "launch", "worktree"},
		{"Settings", "go", "settings", "Workstations"},
		{"Inbox", "go", "inbox", "Look into failure"},
	}
}

// BenchmarkWebScreens times each screen of the web app, through a relay, from the tap until its last frame.
func BenchmarkWebScreens(b *testing.B) {
	var table screenTable
	for _, size := range homeSizes {
		b.Run(size.name, func(b *testing.B) {
			s := newScreenFixture(b, size)
			_, relayAddress := s.RunRelay("127.0.0.1:0")
			page := s.StartBrowser()
			relayURL := "http://" + relayAddress
			page.Open(relayURL + "/#pair=" + s.Pair("--relay", relayURL).Code)
			page.Tap("Pair")
			page.Shows("Look into failure")
			s.Succeed("skerry", "devices", "terminal", "Browser", "on")
			moves := slices.Repeat(s.webMoves(), screenRounds)
			if size == yearHome {
				moves = append(moves, move{"", "go", "sessions", "Show more"})
				for presses := 1; presses <= morePresses; presses++ {
					name := fmt.Sprint("History, Show more ", presses)
					moves = append(moves, move{name, "tap", "Show more", "Show more"})
				}
			}
			var times []time.Duration
			for _, m := range moves {
				argument, err := json.Marshal(m)
				agenttest.Must(b, err)
				answer := page.Eval(fmt.Sprintf("(%s)(%s)", timeMove, argument))
				ms, err := strconv.ParseFloat(answer, 64)
				if err != nil {
					b.Fatalf("after %+v the page shows: %.2000s", m, strings.ReplaceAll(answer, "\n", " | "))
				}
				times = append(times, time.Duration(ms*float64(time.Millisecond)))
			}
			table.add(b, moves, times)
		})
	}
	table.print()
}
