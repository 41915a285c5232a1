package store

import "iter"

const (
	filterBits = 15
	filterSize = 1 << filterBits / 8
)

// A filter is a Bloom filter of the runs of two to four bytes in a block's words.
// A search skips the blocks that lack a run of its own words.
type filter []byte

func (f filter) add(text string) {
	for bit := range bitsOf(text) {
		f[bit/8] |= 1 << (bit % 8)
	}
}

// mayHold reports whether the block may hold all of the words. It is seldom true for a block that does not.
func (f filter) mayHold(words string) bool {
	for bit := range bitsOf(words) {
		if f[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// bitsOf yields the bit of a filter for each run in text. Filters are stored, so a change here needs a migration.
func bitsOf(text string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var run uint32 // the word's last four bytes
		for i := range len(text) {
			if text[i] <= ' ' {
				run = 0
				continue
			}
			run = run<<8 | uint32(text[i])
			if run > 0xff && !yield(bitOf(run&0xffff)) {
				return
			}
			if run > 0xffff && !yield(bitOf(run&0xffffff)) {
				return
			}
			if run > 0xffffff && !yield(bitOf(run)) {
				return
			}
		}
	}
}

// bitOf is a multiplicative hash.
func bitOf(run uint32) uint32 { return run * 0x9e3779b1 >> (32 - filterBits) }
