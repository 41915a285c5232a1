package textview

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	chunkLines = 100 // how many lines are coloured at a time
	// counterpartReach is how many lines away a changed line's counterpart is looked for.
	counterpartReach = 5
)

// A Diff is a [Source] with a block for each line. Lines are coloured when they are first shown.
type Diff struct {
	palette  *theme.Palette
	language Language
	ground   color.NRGBA
	lines    []diffLine
	gutter   float32 // the width of a line's number
	mixed    bool    // some lines end in CRLF and some do not
}

type diffLine struct {
	sign          byte
	text          string
	before, after int // the line's numbers in the old and the new file, or 0
	// candidates are the lines that this one may replace, or be replaced by.
	candidates core.Span
	spans      []Span // nil until the line is coloured
}

// NewDiff reads a diff in the form of [core.FileChange.Diff], to be shown on a ground.
func NewDiff(p *theme.Palette, language Language, diff string, ground color.NRGBA) *Diff {
	d := &Diff{palette: p, language: language, ground: ground}
	d.lines = make([]diffLine, 0, strings.Count(diff, "\n")+1)
	var before, after, highest, crlf, texts int
	for raw := range strings.Lines(diff) {
		line := diffLine{sign: raw[0], text: strings.TrimSuffix(raw[1:], "\n")}
		switch line.sign {
		case '@':
			before, after = hunkStart(raw)
			if len(d.lines) == 0 {
				continue
			}
		case '\\':
		default:
			if line.sign != '+' && before > 0 {
				line.before = before
				before++
			}
			if line.sign != '-' && after > 0 {
				line.after = after
				after++
			}
			texts++
			if strings.HasSuffix(line.text, "\r") {
				crlf++
			}
		}
		d.lines = append(d.lines, line)
		highest = max(highest, line.before, line.after)
	}
	d.mixed = crlf > 0 && crlf < texts
	if highest > 0 {
		d.gutter = widgets.Code.Width(strconv.Itoa(highest)) + 8
	}
	d.findCandidates()
	return d
}

// hunkStart gives the first line numbers in a hunk's header, or zeros if it has none.
func hunkStart(header string) (before, after int) {
	old, fresh, _ := strings.Cut(header, " +")
	if _, err := fmt.Sscanf(old, "@@ -%d", &before); err == nil {
		_, _ = fmt.Sscanf(fresh, "%d", &after)
	}
	return before, after
}

// findCandidates goes through each run of removed lines and the run of added lines after it.
// A line's candidates are those near its own place in the other run.
func (d *Diff) findCandidates() {
	for start := 0; start < len(d.lines); {
		removed := d.run(start, '-')
		added := d.run(removed.To, '+')
		d.setCandidates(removed, added)
		d.setCandidates(added, removed)
		start = max(added.To, start+1)
	}
}

// run gives the lines from start on that have a sign, with any remark about a missing line break.
func (d *Diff) run(start int, sign byte) core.Span {
	end := start
	for end < len(d.lines) && (d.lines[end].sign == sign || d.lines[end].sign == '\\') {
		end++
	}
	return core.Span{From: start, To: end}
}

func (d *Diff) setCandidates(own, other core.Span) {
	for i := own.From; i < own.To; i++ {
		opposite := other.From + i - own.From
		d.lines[i].candidates = core.Span{
			From: max(other.From, min(opposite, other.To)-counterpartReach),
			To:   min(other.To, opposite+counterpartReach),
		}
	}
}

// changedIn gives the parts of a line that differ from the candidate that is most like it.
func (d *Diff) changedIn(i int) (changed []core.Span) {
	best := leastShared
	candidates := d.lines[i].candidates
	for other := candidates.From; other < candidates.To; other++ {
		if parts, shared := changedWords(d.shown(i), d.shown(other)); shared > best {
			changed = parts
			best = shared
		}
	}
	return changed
}

// Len implements [Source].
func (d *Diff) Len() int { return len(d.lines) }

// Key implements [Source].
func (d *Diff) Key(block int) any { return &d.lines[block] }

// All gives every line.
func (d *Diff) All() (lines []Line) {
	for i := range d.lines {
		lines = append(lines, d.Lines(i)...)
	}
	return lines
}

func (d *Diff) shown(i int) string {
	return present.ExactText(strings.TrimSuffix(d.lines[i].text, "\r"))
}

// Lines implements [Source].
func (d *Diff) Lines(i int) []Line {
	p := d.palette
	from := &d.lines[i]
	line := Line{Indent: 2*d.gutter + 16}
	switch from.sign {
	case '@':
		line.Spans = []Span{{Text: "⋯", Face: widgets.Code, Ink: p.Faint}}
		line.Roomy = true
		return []Line{line}
	case '\\':
		line.Spans = []Span{{Text: translations.T("diff.noNewline"), Face: widgets.Detail, Ink: p.Dim}}
		return []Line{line}
	}
	if from.spans == nil {
		d.colour(i / chunkLines * chunkLines)
	}
	for column, number := range []int{from.before, from.after} {
		if number > 0 {
			line.addNumber(p, number, float32(column+1)*d.gutter-6)
		}
	}
	line.Spans = from.spans
	if from.sign == '+' || from.sign == '-' {
		tint := line.markChanged(p, from.sign == '+', d.ground, line.Indent-6)
		line.Spans = withGround(line.Spans, d.changedIn(i), theme.Mix(d.ground, tint, 0.36))
	}
	if d.mixed && strings.HasSuffix(from.text, "\r") {
		line.Trail = translations.T("diff.crlf")
	}
	return []Line{line}
}

// addNumber puts a line number in the margin, ending at right.
func (l *Line) addNumber(p *theme.Palette, number int, right float32) {
	span := Span{Text: strconv.Itoa(number), Face: widgets.Code, Ink: p.Faint}
	l.Labels = append(l.Labels, Label{Span: span, Right: right})
}

// markChanged shows a line as added or removed, with a sign that ends at right and a tinted ground. It gives the tint.
func (l *Line) markChanged(p *theme.Palette, added bool, ground color.NRGBA, right float32) color.NRGBA {
	sign := Span{Text: "−", Face: widgets.Code, Ink: p.Coral}
	if added {
		sign = Span{Text: "+", Face: widgets.Code, Ink: p.Green}
	}
	l.Labels = append(l.Labels, Label{Span: sign, Right: right})
	l.Ground = theme.Mix(ground, sign.Ink, 0.13)
	return sign.Ink
}

// colour colours a chunk of lines. It takes the old and the new side of each hunk apart, so that the lexer reads
// each as source.
func (d *Diff) colour(start int) {
	end := min(start+chunkLines, len(d.lines))
	for _, otherSide := range []byte{'+', '-'} {
		var hunk []int
		for i := start; i < end; i++ {
			switch d.lines[i].sign {
			case '@':
				d.colourTogether(hunk)
				hunk = nil
			case otherSide, '\\':
			default:
				hunk = append(hunk, i)
			}
		}
		d.colourTogether(hunk)
	}
}

func (d *Diff) colourTogether(indexes []int) {
	texts := make([]string, len(indexes))
	for n, i := range indexes {
		texts[n] = d.shown(i)
	}
	for n, spans := range d.language.colour(d.palette, texts, d.palette.Text) {
		d.lines[indexes[n]].spans = spans
	}
}
