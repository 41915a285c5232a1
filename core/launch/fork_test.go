package launch

import (
	"testing"

	"skerry/core"
)

func (codingAgent) Forks() {}

func TestAForkKeepsItsModelAndModeButNotLeaveToActWithoutAsking(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		from := core.Session{ID: "abc", Facts: core.Facts{Agent: "coder", Cwd: f.project, Model: "big", Mode: "plan"}}
		from.NativeID = "native"
		_, err := f.Fork(f.t.Context(), from, "")
		f.wantRefusal(err, "fork.empty")

		from.Task = "Row out"
		_, err = f.Fork(f.t.Context(), from, "")
		must(f.t, err)
		f.wantArgs("/bin/coder", "big", "plan")

		from.AddRelation(core.Relation{Kind: core.Reviewing, Session: "other"})
		_, err = f.Fork(f.t.Context(), from, "")
		f.wantRefusal(err, "fork.cannot")
	})
	if got := modeOfFork(core.NeverAsksMode, []string{"default", core.NeverAsksMode}); got != "default" {
		t.Errorf("the fork starts in %q", got)
	}
}
