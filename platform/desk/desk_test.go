package desk_test

import (
	"testing"

	"skerry/platform/desk"
)

func TestTheNearestAncestorsWindowIsChosenByNameThenByTitle(t *testing.T) {
	windows := []desk.Window{{ID: 1, PID: 9}, {ID: 2, PID: 7}, {ID: 3, PID: 7}, {ID: 4, PID: 7}}
	title := func(w desk.Window) string {
		return []string{"", "api", "web - Code", "api - Code", "docs - Code"}[w.ID]
	}
	for _, c := range []struct {
		named, want uintptr
		hint        string
	}{
		{hint: "other", want: 2},
		{hint: "api", want: 3},
		{named: 4, hint: "api", want: 4},
		{named: 1, want: 2},
	} {
		if got, _ := desk.Choose(windows, title, []int{5, 7, 9}, c.named, c.hint); got.ID != c.want {
			t.Errorf("for %+v it is %d", c, got.ID)
		}
	}
	if _, found := desk.Choose(windows, title, []int{5}, 0, ""); found {
		t.Error("a stranger's window is chosen")
	}
}
