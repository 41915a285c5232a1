package store

import (
	"bytes"
	"database/sql/driver"
	"slices"

	"modernc.org/sqlite"
)

// init registers the SQL functions with which a search reads blocks in SQLite's own memory. Copying the blocks out
// would cost more than reading them.
func init() {
	registerOnBlobs("may_hold", func(bits, terms []byte) driver.Value {
		return len(bits) != filterSize || filter(bits).mayHold(string(terms))
	})
	registerOnBlobs("matches_in", func(texts, terms []byte) driver.Value {
		return matchesIn(texts, bytes.Fields(terms))
	})
}

// registerOnBlobs registers an SQL function of two blobs. The function must not keep them after it returns.
func registerOnBlobs(name string, function func(first, second []byte) driver.Value) {
	sqlite.MustRegisterFunction(name, &sqlite.FunctionImpl{
		NArgs:         2,
		Deterministic: true,
		VolatileArgs:  true,
		Scalar: func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			first, _ := args[0].([]byte)
			second, _ := args[1].([]byte)
			return function(first, second), nil
		},
	})
}

// matchesIn returns the entries of a block that hold every term, in the same form but without their texts.
func matchesIn(texts []byte, terms [][]byte) (matches []byte) {
	if !holdsAll(texts, terms) {
		return nil
	}
	// The longest term goes first, since it is likely to be the rarest, and so to rule an entry out.
	slices.SortFunc(terms, func(a, b []byte) int { return len(b) - len(a) })
	for where, text := range textsIn(texts) {
		if holdsAll(text, terms) {
			matches = appendText(matches, where, "")
		}
	}
	return matches
}

func holdsAll(text []byte, terms [][]byte) bool {
	for _, term := range terms {
		if !bytes.Contains(text, term) {
			return false
		}
	}
	return true
}
