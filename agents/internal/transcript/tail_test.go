package transcript_test

import (
	"slices"
	"strings"
	"testing"

	"skerry/agents/internal/transcript"
	"skerry/test/agenttest"
)

func TestEachWholeRecordIsReadOnce(t *testing.T) {
	box := agenttest.NewBox(t)
	tail := transcript.Tail{Path: box.Path("t")}
	content := ""
	record := func(name string) string { return `{"timestamp":"2030-01-01T00:00:00Z","mark":"` + name + `"}` + "\n" }
	step := func(added string, want ...string) {
		t.Helper()
		content += added
		box.Write("t", content)
		var got []string
		for _, fields := range tail.Next(`"mark"`) {
			got = append(got, fields.Text("mark"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	step(record("a")+record("b")[:20], "a")
	step(record("b")[20:]+`{"mark": broken`+"\n"+record("c"), "b", "c")
	step("")
	step(strings.Repeat("x", 20<<20))
	step("\n"+record("d"), "d")
	content = ""
	step(record("anew"), "anew")
}
