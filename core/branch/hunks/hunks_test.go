package hunks_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/branch/hunks"
)

// text makes a line of each letter.
func text(letters string) string {
	var lines strings.Builder
	for _, letter := range letters {
		lines.WriteString(string(letter) + "\n")
	}
	return lines.String()
}

func patchesBy(pieces []hunks.Piece, authors ...core.Author) (patches []hunks.Patch) {
	for _, piece := range pieces {
		if slices.Contains(authors, piece.Author) {
			patches = append(patches, piece.Patch)
		}
	}
	return patches
}

func TestOnlyTheSessionsOwnLinesAreItsOwn(t *testing.T) {
	for _, c := range []struct {
		name, head, before, after, disk, own string
		unsure                               bool
	}{
		{"far apart", "abcdefgh", "Ubcdefgh", "UbcdefgS", "UbcdVfgS", "abcdefgS", false},
		{"both at the end", "ab", "abU", "abUS", "abUSV", "abS", false},
		{"neighbouring lines", "abc", "aUc", "aUS", "aUS", "abS", false},
		{"a deletion beside the user's line", "abc", "aUbc", "aUc", "aUc", "ac", false},
		{"the session rewrites the user's line", "abc", "aUc", "aSc", "aSc", "abc", true},
		{"the user rewrites the session's line", "abc", "abc", "aSc", "aUc", "abc", true},
		{"the user takes the change back", "abc", "abc", "aSc", "abcU", "abc", false},
		{"it has been committed already", "aSc", "abc", "aSc", "aScU", "aSc", false},
		{"a part has been committed already", "aScdefg", "abcdefg", "aScdefT", "aScUefT", "aScdefT", false},
		{"a new file that the user adds to", "", "", "ST", "SUT", "ST", false},
	} {
		steps := []hunks.Step{{Before: text(c.before), After: text(c.after), Author: core.ThisSession}}
		pieces := hunks.Split(text(c.head), text(c.disk), steps, core.SomeoneElse, hunks.Claims{})
		own := hunks.Apply(text(c.head), patchesBy(pieces, core.ThisSession))
		if unsure := len(patchesBy(pieces, core.UnsureWho)) > 0; own != text(c.own) || unsure != c.unsure {
			t.Errorf("%s: the session's version is %q, from %+v", c.name, own, pieces)
		}
	}
}

func TestWhatToolsHaveReportedDividesATurnThatOthersWorkedIn(t *testing.T) {
	claims := hunks.Claims{
		Own:    map[string]bool{"+S": true, "+}": true},
		Others: map[string]bool{"+O": true, "+}": true},
	}
	steps := []hunks.Step{{Before: text("abcd"), After: text("UabcdS}O}"), Author: core.UnsureWho}}
	pieces := hunks.Split(text("abcd"), steps[0].After, steps, core.SomeoneElse, claims)
	for author, want := range map[core.Author]string{
		core.ThisSession: "abcdS}", core.SomeoneElse: "abcdO}", core.UnsureWho: "Uabcd",
	} {
		if got := hunks.Apply(text("abcd"), patchesBy(pieces, author)); got != text(want) {
			t.Errorf("%s has %q", author, got)
		}
	}
}

// edit adds, removes and replaces some lines. Each new line starts with a mark, and some are mere braces.
func edit(random *rand.Rand, before, mark string) string {
	lines := hunks.Lines(before)
	for range 1 + random.IntN(3) {
		from := random.IntN(len(lines) + 1)
		to := min(from+random.IntN(3), len(lines))
		var added []string
		for range random.IntN(3) {
			added = append(added, fmt.Sprintln(mark, random.Int()))
			if random.IntN(4) == 0 {
				added = append(added, "}\n")
			}
		}
		lines = slices.Replace(lines, from, to, added...)
	}
	return strings.Join(lines, "")
}

func TestAllPiecesMakeTheFileAndNoLineGoesToTheWrongAuthor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		head := text("abc}def}ghi}jkl}"[:random.IntN(17)])
		disk := head
		var steps []hunks.Step
		for range 1 + random.IntN(4) {
			if random.IntN(2) == 0 {
				disk = edit(random, disk, "user")
				continue
			}
			steps = append(steps, hunks.Step{Before: disk, After: edit(random, disk, "session"), Author: core.ThisSession})
			disk = steps[len(steps)-1].After
		}
		pieces := hunks.Split(head, disk, steps, core.SomeoneElse, hunks.Claims{})
		all := hunks.Apply(head, patchesBy(pieces, core.ThisSession, core.SomeoneElse, core.UnsureWho))
		own := hunks.Apply(head, patchesBy(pieces, core.ThisSession))
		others := hunks.Apply(head, patchesBy(pieces, core.SomeoneElse))
		if all != disk || strings.Contains(own, "user") || strings.Contains(others, "session") {
			t.Fatalf("from %q by %q to %q, the pieces are %+v", head, steps, disk, pieces)
		}
	}
}

func TestWhatWasStagedStaysStagedAfterACommit(t *testing.T) {
	for _, c := range [][5]string{
		// the last commit, the index, the new commit, the disk, and the index afterwards
		{"abcde", "Ubcde", "abcdS", "UbcdS", "UbcdS"},
		{"ab", "abU", "abS", "abUS", "abUS"},
		{"ab", "abU", "abS", "abSU", "abSU"},
		{"ab", "abUS", "abS", "abUS", "abUS"},
		{"abc", "aUc", "abS", "aUS", "aUS"},
		{"abc", "aUS", "abS", "aUS", "aUS"},
		{"abc", "aUc", "abSc", "aUSc", "aUSc"},
		{"abc", "abS", "abST", "abST", "abST"},
		{"ab", "abS", "abST", "abST", "abST"},
		{"abcde", "UbcdS", "abcdT", "UbcdT", "UbcdT"},
	} {
		if got := hunks.Restage(text(c[0]), text(c[1]), text(c[2]), text(c[3])); got != text(c[4]) {
			t.Errorf("%v gives %q", c, got)
		}
	}
}

func TestLinesAreFollowed(t *testing.T) {
	for _, c := range []struct {
		after    string
		from, to int
		changed  bool
	}{
		{"XYabcdef", 4, 6, false},
		{"bcdefXY", 1, 3, false},
		{"abXcdYef", 3, 5, false},
		{"abcXdef", 2, 5, true},
		{"XabYZWef", 3, 6, true},
		{"abef", 2, 2, true},
	} {
		from, to, changed := hunks.Follow(hunks.Between(text("abcdef"), text(c.after)), 2, 4)
		if from != c.from || to != c.to || changed != c.changed {
			t.Errorf("in %s they are from %d to %d, and changed is %v", c.after, from, to, changed)
		}
	}
}
