package present_test

import (
	"reflect"
	"testing"

	"skerry/ui/present"
)

func TestADiffIsNumberedAsTheNewFile(t *testing.T) {
	got := present.DiffLines("@@ -7,2 +9,2 @@\n same\r\n-old\n+new\n\\ No newline\n@@ func f\n+x\ty\r!\n")
	want := []present.Line{
		{Text: "same", Number: 9, Kind: present.ContextLine},
		{Text: "old", Kind: present.RemovedLine},
		{Text: "new", Number: 10, Kind: present.AddedLine},
		{Text: " No newline", Kind: present.AsideLine},
		{Text: "⋯ func f", Kind: present.AsideLine},
		{Text: "x    y‹U+000D›!", Kind: present.AddedLine},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
