package changes

import (
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

const (
	// counterpartReach is how many lines away a changed line's counterpart is looked for.
	counterpartReach = 5
	// Lines with more words than maxWords are not compared.
	maxWords = 150
	// Two lines that have a smaller share than leastShared in common count as different lines, not as one that changed.
	leastShared = 0.45
)

var word = lazy.Regexp(`[\p{Latin}\p{Cyrillic}\p{Greek}\pN_]+|\s+|.`)

// findCandidates goes through each run of removed lines and the run of added lines after it.
// A line's candidates are those near its own place in the other run.
func (d *Diff) findCandidates() {
	for start := 0; start < len(d.Lines); {
		removed := d.run(start, Removed)
		added := d.run(removed.To, Added)
		d.setCandidates(removed, added)
		d.setCandidates(added, removed)
		start = max(added.To, start+1)
	}
}

func (d *Diff) setCandidates(own, other core.Span) {
	for i := own.From; i < own.To; i++ {
		opposite := other.From + i - own.From
		d.Lines[i].candidates = core.Span{
			From: max(other.From, min(opposite, other.To)-counterpartReach),
			To:   min(other.To, opposite+counterpartReach),
		}
	}
}

// ChangedIn gives the parts of a line's [Diff.Text] that differ from the line that it most likely replaces.
func (d *Diff) ChangedIn(i int) (changed []core.Span) {
	best := leastShared
	candidates := d.Lines[i].candidates
	for other := candidates.From; other < candidates.To; other++ {
		if parts, shared := changedWords(d.Text(i), d.Text(other)); shared > best {
			changed = parts
			best = shared
		}
	}
	return changed
}

// changedWords gives the parts of a line that are not in the other line, and the share of both that they have in
// common. Indentation is ignored.
func changedWords(line, other string) (changed []core.Span, share float64) {
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	line = line[indent:]
	other = strings.TrimLeft(other, " \t")
	ours := word.FindAllString(line, maxWords+1)
	theirs := word.FindAllString(other, maxWords+1)
	if len(ours) > maxWords || len(theirs) > maxWords {
		return nil, 0
	}
	shared := sharedBytes(ours, theirs)
	var i, j, at int // at is the offset of ours[i] in line
	for i < len(ours) {
		switch {
		case j < len(theirs) && ours[i] == theirs[j] && shared[i][j] == shared[i+1][j+1]+len(ours[i]):
			j++
		case j < len(theirs) && shared[i][j+1] == shared[i][j]:
			j++
			continue
		case len(changed) > 0 && strings.TrimSpace(line[changed[len(changed)-1].To:at]) == "":
			// Changed words with only spaces between them are one part.
			changed[len(changed)-1].To = at + len(ours[i])
		default:
			changed = append(changed, core.Span{From: at, To: at + len(ours[i])})
		}
		at += len(ours[i])
		i++
	}
	for i := range changed {
		changed[i].From += indent
		changed[i].To += indent
	}
	return changed, 2 * float64(shared[0][0]) / float64(max(len(line)+len(other), 1))
}

// sharedBytes gives a table whose [i][j] is the most bytes that ours[i:] and theirs[j:] have in common, in order.
func sharedBytes(ours, theirs []string) [][]int {
	shared := make([][]int, len(ours)+1)
	for i := range shared {
		shared[i] = make([]int, len(theirs)+1)
	}
	for i := len(ours) - 1; i >= 0; i-- {
		for j := len(theirs) - 1; j >= 0; j-- {
			shared[i][j] = max(shared[i+1][j], shared[i][j+1])
			if ours[i] == theirs[j] {
				shared[i][j] = max(shared[i][j], shared[i+1][j+1]+len(ours[i]))
			}
		}
	}
	return shared
}
