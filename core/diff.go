package core

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Diff returns the change from before to after in the form of [FileChange.Diff].
// Like git, it leaves a count of 1 out of a hunk's header.
func Diff(before, after string) string {
	var hunks strings.Builder
	for line := range strings.Lines(CountedDiff(before, after)) {
		if strings.HasPrefix(line, "@@ ") {
			line = strings.ReplaceAll(line, ",1 ", " ")
		}
		hunks.WriteString(line)
	}
	return hunks.String()
}

// CountedDiff is [Diff] with both counts in every hunk's header.
func CountedDiff(before, after string) string {
	return Hunks(string(diff.Diff("a", []byte(before), "b", []byte(after))))
}

// Hunks returns a unified patch without the headers that name its files.
func Hunks(patch string) string {
	at := strings.Index(patch, "\n@@ ")
	if at < 0 {
		return ""
	}
	return patch[at+1:]
}
