//go:build linux

package bench_test

import (
	"fmt"
	"slices"
	"testing"

	"skerry/test/agenttest"
)

// BenchmarkTriageWithTwoHundredSessions times the keys of the list and the palette, from the press until the last
// frame has been painted. The baseline is a frame in which nothing has changed.
func BenchmarkTriageWithTwoHundredSessions(b *testing.B) {
	const sessions, asking, rounds = 200, 20, 9
	program := buildBaseline(b, agenttest.WithWindows, "screens")
	home := openHome(b, smallHome)
	home.size.live = sessions
	home.StartSkerry("serve")
	home.startLiveSessions()
	for n := range asking {
		home.Hook("claude-code", agenttest.Event(fmt.Sprint("live", n), "PermissionRequest", agenttest.Bash("make")))
	}
	home.UntilRequests(asking)
	home.StartDesktop()
	round := []move{
		{"Baseline: a frame with no change", "", "", ""},
		{"", "shortcut", "1", ""},
		{"Home, to a request", "key", "Home", "Wants to run"},
		{"Space, to the next request", "key", "Space", "Wants to run"},
		{"End, to a result", "key", "End", "The tests pass again."},
		{"Up, to another result", "key", "Up", "The tests pass again."},
		{"Page Up", "key", "Prior", "The tests pass again."},
		{"Selecting a row", "key", "X", "1 selected"},
		{"", "key", "X", ""},
		{"A row's menu", "key", "A", "Snooze…"},
		{"", "escape", "", ""},
		{"Opening the palette", "shortcut", "K", "Needs you"},
		{"A letter in the palette", "type", "f", "failure"},
		{"Down in the palette", "key", "Down", ""},
		{"", "escape", "", ""},
		{"Enter, to the message field", "key", "Return", ""},
		{"A letter in the message field", "type", "x", ""},
		{"", "key", "BackSpace", ""},
	}
	moves := append([]move{{"", "open", "", "Needs you"}}, slices.Repeat(round, rounds)...)
	var table screenTable
	table.add(b, moves, timeMoves(home.Box, program, moves))
	table.print()
}
