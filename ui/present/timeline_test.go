package present_test

import (
	"strings"
	"testing"

	"skerry/core"
	"skerry/ui/present"
)

func TestOnlyAMessageWithABriefIsFolded(t *testing.T) {
	if shown, folded := present.FoldBrief("One.\n\nTwo."); shown != "One.\n\nTwo." || folded {
		t.Errorf("a plain message is shown as %q", shown)
	}
	if shown, folded := present.FoldBrief("Go on.\n\n" + core.BriefMark + "]"); shown != "Go on." || !folded {
		t.Errorf("a brief is shown as %q", shown)
	}
}

func TestTheEndOfATurnRepeatsNoReplyAndKeepsItsWarning(t *testing.T) {
	end := core.Entry{Kind: core.TurnDone, Text: "All set."}
	if got := present.Summary(end, true); strings.Contains(got, end.Text) {
		t.Errorf("below its reply it says %q", got)
	}
	if got := present.Summary(end, false); !strings.Contains(got, end.Text) {
		t.Errorf("alone it says %q", got)
	}
	end.Warning = core.NewMessage("card.overrides")
	if got := present.Summary(end, true); got != end.Warning.Error() {
		t.Errorf("with a warning it says %q", got)
	}
}
