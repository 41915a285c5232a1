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
	chunkLines = 100 // that are coloured at a time
	rivalReach = 5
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
	before, after int // 0 for none
	// Among these lines is the one that it replaces, or is replaced by.
	rivals core.Span
	spans  []Span
}

// NewDiff reads a diff in the form of [core.FileChange.Diff], to be shown on a ground.
func NewDiff(p *theme.Palette, language Language, diff string, ground color.NRGBA) *Diff {
	d := &Diff{palette: p, language: language, ground: ground, lines: make([]diffLine, 0, strings.Count(diff, "\n")+1)}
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
				line.before, before = before, before+1
			}
			if line.sign != '-' && after > 0 {
				line.after, after = after, after+1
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
	d.pair()
	return d
}

func hunkStart(header string) (before, after int) {
	old, fresh, _ := strings.Cut(header, " +")
	if _, err := fmt.Sscanf(old, "@@ -%d", &before); err == nil {
		_, _ = fmt.Sscanf(fresh, "%d", &after)
	}
	return before, after
}

// pair gives each changed line the lines of the other sign that are nearest to its place in their run.
func (d *Diff) pair() {
	runEnd := func(from int, sign byte) int {
		for from < len(d.lines) && (d.lines[from].sign == sign || d.lines[from].sign == '\\') {
			from++
		}
		return from
	}
	for start := 0; start < len(d.lines); {
		middle := runEnd(start, '-')
		end := runEnd(middle, '+')
		for i := start; i < end; i++ {
			other := core.Span{From: middle, To: end}
			place := i - start
			if i >= middle {
				other = core.Span{From: start, To: middle}
				place = i - middle
			}
			d.lines[i].rivals = core.Span{
				From: max(other.From, min(other.From+place, other.To)-rivalReach),
				To:   min(other.To, other.From+place+rivalReach),
			}
		}
		start = max(end, start+1)
	}
}

// changedIn gives the parts of a line that differ from its likeliest rival.
func (d *Diff) changedIn(i int) (changed []core.Span) {
	best := leastShared
	for rival := d.lines[i].rivals.From; rival < d.lines[i].rivals.To; rival++ {
		if parts, shared := changedWords(d.shown(i), d.shown(rival)); shared > best {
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
	p, from := d.palette, &d.lines[i]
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
	label := func(text string, ink color.NRGBA, right float32) {
		line.Labels = append(line.Labels, Label{Span: Span{Text: text, Face: widgets.Code, Ink: ink}, Right: right})
	}
	for column, number := range []int{from.before, from.after} {
		if number > 0 {
			label(strconv.Itoa(number), p.Faint, float32(column+1)*d.gutter-6)
		}
	}
	line.Spans = from.spans
	if tint, changed := map[byte]color.NRGBA{'+': p.Green, '-': p.Coral}[from.sign]; changed {
		label(map[byte]string{'+': "+", '-': "−"}[from.sign], tint, line.Indent-6)
		line.Ground, line.Spans = theme.Mix(
			d.ground,
			tint,
			0.13,
		), marked(
			line.Spans,
			d.changedIn(i),
			theme.Mix(d.ground, tint, 0.36),
		)
	}
	if d.mixed && strings.HasSuffix(from.text, "\r") {
		line.Trail = translations.T("diff.crlf")
	}
	return []Line{line}
}

// colour takes the old and the new side apart, so that each reads as source.
func (d *Diff) colour(start int) {
	for _, own := range []byte{'-', '+'} {
		var at []int
		var texts []string
		flush := func() {
			for n, spans := range d.language.colour(d.palette, texts, d.palette.Text) {
				d.lines[at[n]].spans = spans
			}
			at = nil
			texts = nil
		}
		for i := start; i < min(start+chunkLines, len(d.lines)); i++ {
			if sign := d.lines[i].sign; sign == '@' {
				flush()
			} else if sign == own || !strings.ContainsRune(`+-\`, rune(sign)) {
				at, texts = append(at, i), append(texts, d.shown(i))
			}
		}
		flush()
	}
}
