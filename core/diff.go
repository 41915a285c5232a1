package core

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff gives the change from before to after in the form of [FileChange.Diff].
func Diff(before, after string) string {
	unified := udiff.Unified("a", "b", before, after)
	return unified[max(strings.Index(unified, "@@"), 0):]
}
