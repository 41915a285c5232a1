// Package manual keeps the generated parts of the manual the same as the code that they come from.
package manual

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual")

const (
	startMark = "<!-- Do not edit this part. \"make manual\" generates it. -->\n"
	endMark   = "<!-- The generated part ends here. -->"
)

// Check fails unless text is the generated part of a page in docs/reference. With -update it makes that so.
func Check(t *testing.T, page, text string) {
	t.Helper()
	path := filepath.Join(agenttest.Root(), "docs", "reference", page)
	content, err := os.ReadFile(path)
	agenttest.Must(t, err)
	before, rest, _ := strings.Cut(string(content), startMark)
	_, after, found := strings.Cut(rest, endMark)
	if !found {
		t.Fatalf("%s has no generated part", page)
	}

	want := before + startMark + "\n" + text + "\n" + endMark + after
	if *update {
		agenttest.Must(t, os.WriteFile(path, []byte(want), 0o644))
	} else if string(content) != want {
		t.Errorf("%s is out of date. Run \"make manual\".", page)
	}
}

// Table returns rows as a Markdown table. The first row is the heading.
func Table(rows [][]string) string {
	var table strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			table.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return table.String()
}
