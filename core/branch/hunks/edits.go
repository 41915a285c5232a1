// Package hunks compares texts line by line. It follows lines from one version of a file to the next, works out who
// has changed them, and puts a file together from some of its changes.
package hunks

import (
	"fmt"
	"slices"
	"strings"

	"skerry/core"
)

// An Edit replaces the lines from From up to To with the lines from NewFrom up to NewTo. All count from 0.
type Edit struct{ From, To, NewFrom, NewTo int }

// Lines splits a text into lines, each with its line break.
func Lines(text string) []string { return slices.Collect(strings.Lines(text)) }

// Between returns the edits that turn one text into another, in order. At least one line lies between any two.
func Between(before, after string) (edits []Edit) {
	var at Edit // an empty edit at the next line
	open := false
	for line := range strings.Lines(core.CountedDiff(before, after)) {
		sign := line[0]
		if (sign == '+' || sign == '-') && !open {
			edits = append(edits, Edit{at.To, at.To, at.NewTo, at.NewTo})
			open = true
		}
		switch sign {
		case '@':
			var count, newCount int
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d,%d", &at.To, &count, &at.NewTo, &newCount) // the library wrote it
			at.To -= min(count, 1)
			at.NewTo -= min(newCount, 1)
			open = false
		case ' ':
			at.To++
			at.NewTo++
			open = false
		case '-':
			at.To++
		case '+':
			at.NewTo++
		}
		if open {
			edits[len(edits)-1].To = at.To
			edits[len(edits)-1].NewTo = at.NewTo
		}
	}
	return edits
}

// Follow returns where the lines from one up to another are after some edits, and whether an edit has changed them.
func Follow(edits []Edit, from, to int) (newFrom, newTo int, changed bool) {
	newFrom = from
	newTo = to
	for _, e := range edits {
		shift := e.NewTo - e.To
		switch {
		case e.To <= from:
			newFrom = from + shift
			newTo = to + shift
		case e.From < to:
			changed = true
			if e.From <= from {
				newFrom = e.NewFrom
			}
			newTo = max(to+shift, e.NewTo)
		}
	}
	return newFrom, newTo, changed
}

// A Patch replaces the lines from From up to To with Lines.
type Patch struct {
	From, To int
	Lines    []string
}

// Apply returns a text with patches applied. They are in order, and do not overlap.
func Apply(text string, patches []Patch) string {
	old := Lines(text)
	var lines []string
	at := 0
	for _, patch := range patches {
		lines = append(lines, old[at:patch.From]...)
		lines = append(lines, patch.Lines...)
		at = patch.To
	}
	lines = append(lines, old[at:]...)
	for i := range len(lines) - 1 {
		if !strings.HasSuffix(lines[i], "\n") { // it was the last line, and the change that ended it is left out
			lines[i] += "\n"
		}
	}
	return strings.Join(lines, "")
}

func patchesBetween(before, after string) (patches []Patch) {
	lines := Lines(after)
	for _, e := range Between(before, after) {
		patches = append(patches, Patch{e.From, e.To, lines[e.NewFrom:e.NewTo]})
	}
	return patches
}

// Restage returns what git's index is to hold of a file after a commit, so that the same changes stay staged.
// The texts are the file in the last commit, in the index, in the new commit and on disk.
func Restage(head, staged, committed, disk string) string {
	fresh := patchesBetween(head, committed)
	kept := slices.DeleteFunc(patchesBetween(head, staged), func(p Patch) bool {
		return slices.ContainsFunc(fresh, func(other Patch) bool { return other.supersedes(p) })
	})
	all := slices.Clone(kept)
	for _, patch := range fresh {
		if !slices.ContainsFunc(kept, patch.givesWayTo) {
			all = append(all, patch)
		}
	}
	onDisk := func(p Patch) int { return strings.Index(disk, p.text()) }
	slices.SortStableFunc(all, func(a, b Patch) int {
		if a.From != b.From || a.To != b.To {
			return a.From + a.To - b.From - b.To
		}
		return onDisk(a) - onDisk(b)
	})
	return Apply(head, all)
}

func (p Patch) text() string { return strings.Join(p.Lines, "") }

// supersedes reports whether a staged patch is only an earlier state of this one.
func (p Patch) supersedes(staged Patch) bool {
	covers := p.From <= staged.From && staged.To <= p.To
	hasItsLines := strings.Contains(p.text(), staged.text())
	isPartOfIt := strings.Contains(staged.text(), p.text()) && p.text() != ""
	return covers && (hasItsLines || staged.From < staged.To && !isPartOfIt)
}

// givesWayTo reports whether a staged patch changes the same lines, or has this one's lines already.
func (p Patch) givesWayTo(staged Patch) bool {
	if p.From < staged.To && staged.From < p.To {
		return true
	}
	touches := p.From <= staged.To && staged.From <= p.To
	return touches && p.From == p.To && strings.Contains(staged.text(), p.text())
}
