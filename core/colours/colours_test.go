package colours

import (
	"testing"

	"skerry/core"
)

func TestColoursCoverEveryByteOfEachLineAndUnknownLanguagesStayPlain(t *testing.T) {
	lines := []string{"/* größe", "日本 */ return", ""}
	for _, c := range []struct {
		query core.Colours
		want  string // the kind of the second line's first stretch
	}{
		{core.Colours{File: "a/b.go"}, "comment"},
		{core.Colours{Language: "go"}, "comment"},
		{core.Colours{File: "b.unknown", Language: "go"}, ""},
		{core.Colours{}, ""},
	} {
		c.query.Lines = lines
		coloured, err := colour(t.Context(), c.query)
		if err != nil || len(coloured) != len(lines) || coloured[1][0].Kind != c.want {
			t.Fatalf("%+v gives %+v, %v", c.query, coloured, err)
		}
		for i, stretches := range coloured {
			covered := 0
			for _, stretch := range stretches {
				covered += stretch.Bytes
			}
			if covered != len(lines[i]) {
				t.Errorf("%d bytes of %q are covered", covered, lines[i])
			}
		}
	}
}
