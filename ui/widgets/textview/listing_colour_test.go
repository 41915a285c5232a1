package textview_test

import (
	"strings"
	"testing"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

func TestAListedEditHasSyntaxColoursAndAllOfItsText(t *testing.T) {
	source := "return \"text\" /* " + strings.Repeat("hidden? ", 12) + "*/ + run(x)"
	change := core.FileChange{Kind: core.FileEdited, Path: "a.go", Diff: "@@ -0,0 +1 @@\n+" + source + "\n"}
	_, pane := drawListing(t, present.ChangeLines(change)[1:], 100)
	var all, keywords string
	for _, piece := range drawn(pane) {
		text := strings.TrimPrefix(piece.Text, widgets.Anchor)
		all += text
		if piece.Color == theme.Dark.Keyword {
			keywords += text
		}
	}
	if all != "1+"+source || strings.TrimSpace(keywords) != "return" {
		t.Errorf("it shows %q, with the keywords %q", all, keywords)
	}
}
