// Package soak lets a seeded test be quick under "make test" and long under "make soak".
package soak

import (
	"math/rand/v2"
	"os"
	"strconv"
)

// Rounds returns the number of rounds to run: long if SKERRY_SOAK is set, and quick otherwise.
func Rounds(quick, long int) int {
	if os.Getenv("SKERRY_SOAK") != "" {
		return long
	}
	return quick
}

// Random returns the random source for a round. It makes the same choices in every run, unless SKERRY_SEED changes.
func Random(round int) *rand.Rand {
	seed, _ := strconv.ParseUint(os.Getenv("SKERRY_SEED"), 10, 64)
	return rand.New(rand.NewPCG(seed, uint64(round)))
}
