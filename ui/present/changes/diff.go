// Package changes decides what a list of changed files and their diffs say. It does not use Fyne.
package changes

import (
	"fmt"
	"slices"
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Sign says what a line of a diff is. Its value is the line's first byte in a patch.
type Sign byte

// The signs.
const (
	Same      Sign = ' '
	Added     Sign = '+'
	Removed   Sign = '-'
	NoNewline Sign = '\\' // a remark on the line before
	Gap       Sign = '@'  // stands for unchanged lines that are left out
)

// contextStep is how many lines one press opens at each end of a gap.
const contextStep = 20

// A Line is one line of a [Diff].
type Line struct {
	Sign Sign
	// Before and After are the line's numbers in the old and the new file, or 0. A gap has those of its first line.
	Before, After int
	// Hidden is the number of lines that a gap stands for. It is 0 for a gap that cannot be opened.
	Hidden int

	text string
	// candidates are the lines that this one may replace, or be replaced by.
	candidates core.Span
}

// Changed reports whether the line was added or removed.
func (l Line) Changed() bool { return l.Sign == Added || l.Sign == Removed }

// A Diff is one file's change, line by line.
type Diff struct {
	Lines []Line
	// Highest is the highest line number in it.
	Highest int

	length   int // of the new file in lines, or 0 if that is not known
	crlf, lf bool
}

// A parser keeps its place in both files while it reads a diff.
type parser struct {
	*Diff
	before, after int // the next line's numbers, or 0 in a hunk without numbers
	file          []string
	opened        []core.Span
}

// Parse reads a comparison. If that has the file's text, the opened ranges of the new file's line numbers are shown
// between the hunks.
func Parse(c core.Comparison, opened []core.Span) *Diff {
	d := &Diff{Lines: make([]Line, 0, strings.Count(c.Diff, "\n")+2), length: c.Lines}
	p := parser{Diff: d}
	if c.Text != "" {
		p.file = strings.Split(c.Text, "\n")
		p.opened = opened
	}
	for raw := range strings.Lines(c.Diff) {
		if Sign(raw[0]) == Gap {
			p.beginHunk(raw)
		} else {
			p.add(Sign(raw[0]), strings.TrimSuffix(raw[1:], "\n"))
		}
	}
	if p.after > 0 {
		p.fillUpTo(d.length + 1)
	}
	d.findCandidates()
	return d
}

// OfListing makes a diff of lines that are already fit to show, with one line for each.
func OfListing(lines []present.Line) *Diff {
	d := &Diff{Lines: make([]Line, len(lines))}
	for i, line := range lines {
		sign := Gap
		switch line.Kind {
		case present.AddedLine:
			sign = Added
		case present.RemovedLine:
			sign = Removed
		case present.ContextLine:
			sign = Same
		default:
		}
		d.Lines[i] = Line{Sign: sign, text: line.Text}
	}
	d.findCandidates()
	return d
}

func (p *parser) beginHunk(header string) {
	before, after := hunkStart(header)
	switch {
	case p.length > 0 && after > 0:
		if len(p.Lines) == 0 {
			p.before = 1
			p.after = 1
		}
		p.fillUpTo(after)
	case len(p.Lines) > 0:
		p.Lines = append(p.Lines, Line{Sign: Gap})
	}
	p.before = before
	p.after = after
}

// hunkStart gives the first line numbers in a hunk's header, or zeros if it has none.
func hunkStart(header string) (before, after int) {
	old, fresh, _ := strings.Cut(header, " +")
	if _, err := fmt.Sscanf(old, "@@ -%d", &before); err == nil {
		_, _ = fmt.Sscanf(fresh, "%d", &after)
	}
	return before, after
}

// fillUpTo adds the unchanged lines before a line of the new file. Each run of them that is not open is one gap.
func (p *parser) fillUpTo(end int) {
	holdsNext := func(s core.Span) bool { return s.From <= p.after && p.after < s.To }
	for p.after < end {
		if p.after <= len(p.file) && slices.ContainsFunc(p.opened, holdsNext) {
			p.add(Same, p.file[p.after-1])
			continue
		}
		gapEnd := end
		for _, s := range p.opened {
			if s.From > p.after {
				gapEnd = min(gapEnd, s.From)
			}
		}
		hidden := gapEnd - p.after
		p.Lines = append(p.Lines, Line{Sign: Gap, Before: p.before, After: p.after, Hidden: hidden})
		p.before += hidden
		p.after += hidden
	}
}

func (p *parser) add(sign Sign, text string) {
	line := Line{Sign: sign, text: text}
	if sign != NoNewline {
		if sign != Added && p.before > 0 {
			line.Before = p.before
			p.before++
		}
		if sign != Removed && p.after > 0 {
			line.After = p.after
			p.after++
		}
		endsInCRLF := strings.HasSuffix(text, "\r")
		p.crlf = p.crlf || endsInCRLF
		p.lf = p.lf || !endsInCRLF
	}
	p.Lines = append(p.Lines, line)
	p.Highest = max(p.Highest, line.Before, line.After)
}

// Text gives what a line says, with nothing in it hidden.
func (d *Diff) Text(i int) string {
	switch line := d.Lines[i]; {
	case line.Sign == NoNewline:
		return translations.T("diff.noNewline")
	case line.Hidden > 0:
		return translations.T("diff.hidden", "Count", line.Hidden)
	case line.Sign == Gap:
		return "⋯"
	default:
		return present.ExactText(strings.TrimSuffix(line.text, "\r"))
	}
}

// Ending names a line's ending, if the diff has lines of both kinds and this is the unusual one.
func (d *Diff) Ending(i int) string {
	if d.crlf && d.lf && strings.HasSuffix(d.Lines[i].text, "\r") {
		return translations.T("diff.crlf")
	}
	return ""
}

// Opening gives the lines that a press on a gap opens: all of a short gap, and otherwise those next to what is shown.
func (d *Diff) Opening(i int) []core.Span {
	gap := d.Lines[i]
	from := gap.After
	to := from + gap.Hidden
	if gap.Hidden <= 2*contextStep {
		return []core.Span{{From: from, To: to}}
	}
	var spans []core.Span
	if from > 1 {
		spans = append(spans, core.Span{From: from, To: from + contextStep})
	}
	if to <= d.length {
		spans = append(spans, core.Span{From: to - contextStep, To: to})
	}
	return spans
}

// NumberAt gives the line of the new file that a line of the diff is, or that has taken its place.
func (d *Diff) NumberAt(i int) int {
	for _, line := range d.Lines[i:] {
		if line.After > 0 {
			return line.After
		}
	}
	return max(d.length, 1)
}

// NumberOfNextChange is [Diff.NumberAt] for the first changed line from an index on or, with none, for that index.
func (d *Diff) NumberOfNextChange(i int) int {
	return d.NumberAt(i + max(slices.IndexFunc(d.Lines[i:], Line.Changed), 0))
}

// run gives the lines from start on that have a sign, with any remark about a missing line break.
func (d *Diff) run(start int, sign Sign) core.Span {
	end := start
	for end < len(d.Lines) && (d.Lines[end].Sign == sign || d.Lines[end].Sign == NoNewline) {
		end++
	}
	return core.Span{From: start, To: end}
}

// A Pair is one row of a diff that is shown side by side. It has the indexes of its two lines, or -1 for none.
type Pair struct{ Old, New int }

// Pairs sets each run of removed lines beside the added lines that follow it.
func (d *Diff) Pairs() (pairs []Pair) {
	nth := func(run core.Span, n int) int {
		if run.From+n < run.To {
			return run.From + n
		}
		return -1
	}
	for start := 0; start < len(d.Lines); {
		removed := d.run(start, Removed)
		added := d.run(removed.To, Added)
		if added.To == start {
			pairs = append(pairs, Pair{Old: start, New: start})
		}
		for n := range max(removed.To-removed.From, added.To-added.From) {
			pairs = append(pairs, Pair{Old: nth(removed, n), New: nth(added, n)})
		}
		start = max(added.To, start+1)
	}
	return pairs
}
