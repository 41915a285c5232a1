package view_test

import (
	"strings"
	"testing"

	"skerry/core"
	"skerry/ui/web/view"
)

func TestALongDiffSaysHowMuchOfItIsLeftOut(t *testing.T) {
	for added, last := range map[int]string{3: "new", 4999: "new", 5007: "… and 8 more lines"} {
		lines := view.DiffOf(core.Comparison{Diff: "@@ -0,0 +1 @@\n" + strings.Repeat("+new\n", added)})
		if got := lines[len(lines)-1].Parts[0]; got != last || len(lines) != min(added, 5000) {
			t.Errorf("%d added lines give %d, and the last is %q", added, len(lines), got)
		}
	}
}
