package core

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Diff returns the change from before to after in the form of [FileChange.Diff].
func Diff(before, after string) string {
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
