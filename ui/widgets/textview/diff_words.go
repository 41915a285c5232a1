package textview

import (
	"image/color"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

const (
	// Lines with more words than maxWords are not compared.
	maxWords = 150
	// Two lines that have a smaller share than leastShared in common count as different lines, not as one that changed.
	leastShared = 0.45
)

var word = lazy.Regexp(`[\p{Latin}\p{Cyrillic}\p{Greek}\pN_]+|\s+|.`)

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

// withGround gives spans with a ground behind some parts of their text. It splits a span where a part starts or ends.
func withGround(spans []Span, parts []core.Span, ground color.NRGBA) (result []Span) {
	at := 0
	for _, span := range spans {
		for rest := span.Text; rest != ""; {
			for len(parts) > 0 && parts[0].To <= at {
				parts = parts[1:]
			}
			piece := span
			length := len(rest)
			if len(parts) > 0 && parts[0].From <= at {
				piece.Ground = ground
				length = min(length, parts[0].To-at)
			} else if len(parts) > 0 {
				length = min(length, parts[0].From-at)
			}
			piece.Text = rest[:length]
			rest = rest[length:]
			at += length
			result = append(result, piece)
		}
	}
	return result
}
