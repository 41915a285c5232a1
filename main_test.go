package main

import (
	"testing"

	"skerry/platform/lazy"
)

// Patterns are compiled at their first use, so without this test a user would be the first to find a wrong one. The
// test is here because this package links every pattern.
func TestEveryPatternCompiles(t *testing.T) {
	if count, err := lazy.Check(); count == 0 || err != nil {
		t.Errorf("of %d patterns: %v", count, err)
	}
}
