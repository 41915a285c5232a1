package present_test

import (
	"testing"
	"time"

	"skerry/core"
	"skerry/ui/present"
)

func TestAPathHasATildeOnlyForItsOwnMachinesHome(t *testing.T) {
	snapshot := &core.Snapshot{UserHome: "/home/ann", Machines: []core.Machine{
		{Name: "pc", UserHome: `C:\Users\Ann`}, {Name: "box", UserHome: "/"}, {Name: "old"},
	}}
	for _, c := range []struct{ machine, path, want string }{
		{"", "/home/ann/src/api", "~/src/api"},
		{"", "/home/ann", "~"},
		{"", "/home/anna/src", "/home/anna/src"},
		{"", "", ""},
		{"pc", `C:\Users\Ann\src\api`, "~/src/api"},
		{"pc", "/home/ann/src", "/home/ann/src"},
		{"box", "/etc", "/etc"},
		{"old", "/home/ann/src", "/home/ann/src"},
	} {
		if got := present.Path(c.path, snapshot.HomeOf(c.machine)); got != c.want {
			t.Errorf("%q on %q is %q, want %q", c.path, c.machine, got, c.want)
		}
	}
}

func TestACutPathKeepsWholeNamesAtItsEnd(t *testing.T) {
	for most, want := range map[int]string{20: "~/src/api/auth.go", 14: "…/api/auth.go", 4: "…h.go", 0: "…"} {
		if got := present.PathEnd("~/src/api/auth.go", most); got != want {
			t.Errorf("in %d letters it is %q, want %q", most, got, want)
		}
	}
}

func TestAFailuresCodeIsPutInWordsAndAReplyIsLeftAlone(t *testing.T) {
	for code, want := range map[string]string{
		"rate_limit": "A usage limit was reached", "loop_detected": "Loop detected", "Error 500": "Error 500", "": "Failed",
	} {
		failed := &core.Session{State: core.Failed, Result: code}
		if got := present.Status(&core.Snapshot{}, failed, time.Now()); got != want {
			t.Errorf("%q is %q, want %q", code, got, want)
		}
	}
	entry := core.Entry{Kind: core.TurnFailed, Text: "overloaded"}
	if got := present.Entry(entry); got != "Failed · The model is overloaded" {
		t.Errorf("the timeline says %q", got)
	}
	if got := present.Node(core.Node{Kind: entry.Kind, Text: entry.Text}); got != present.Entry(entry) {
		t.Errorf("a project's log says %q", got)
	}
	if got := present.Result(&core.Session{State: core.Done, Result: "rate_limit"}); got != "rate_limit" {
		t.Errorf("a reply became %q", got)
	}
}
