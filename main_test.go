package main

import (
	"testing"

	"skerry/platform/lazy"
)

// Patterns are compiled at their first use, so nothing else would find a wrong one before a user did.
// The test is here because this package links all of them.
func TestEveryPatternCompiles(t *testing.T) {
	if count, err := lazy.Check(); count == 0 || err != nil {
		t.Errorf("of %d patterns: %v", count, err)
	}
}
