package view

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"skerry/core"
)

func TestMarksAndColoursCutALineWhereEitherChanges(t *testing.T) {
	colours := []core.ColouredText{{Bytes: 4, Kind: "keyword"}, {Bytes: 6, Kind: "made-up"}}
	got := fmt.Sprint(piecesOf("func main", colours, []core.Span{{From: 2, To: 6}}, "changed"))
	if want := "[{fu keyword} {nc keyword changed} { m changed} {ain }]"; got != want {
		t.Errorf("got %s", got)
	}
}

// The colours come from another machine, and a card shows the pieces in place of the text.
func TestNoColoursCanChangeALinesText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var colours []core.ColouredText
		for _, bytes := range rapid.SliceOf(rapid.IntRange(-5, 9)).Draw(t, "lengths") {
			kind := rapid.SampledFrom([]string{"", "name", "blank"}).Draw(t, "kind")
			colours = append(colours, core.ColouredText{Bytes: bytes, Kind: kind})
		}
		var joined strings.Builder
		for _, piece := range piecesOf(text, colours, nil, "") {
			joined.WriteString(piece.Text)
			if !utf8.ValidString(piece.Text) || piece.Classes == "blank" {
				t.Fatalf("a piece is %+v", piece)
			}
		}
		if joined.String() != text {
			t.Fatalf("the pieces say %q", joined.String())
		}
	})
}
