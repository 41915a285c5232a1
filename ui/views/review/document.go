package review

import (
	"fmt"
	"sort"

	"skerry/core"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	gutterDigits = 3
	blankRow     = 18 // the height of an empty line

	unfoldShape widgets.Shape = `<path stroke-width="1.3" d="M4.3 5L7 2.3 9.7 5M4.3 9L7 11.7 9.7 9"/>`
)

// A form is a way to lay the diffs out.
type form int

const (
	unified form = iota
	slim         // unified, with only the new line numbers
	paired       // side by side
)

// A section is one file in the continuous diff. Its rows are its heading, its remarks, and the lines of its diff.
type section struct {
	core.ChangedFile
	folded   bool
	remarks  []changes.Remark
	language func() textview.Language

	// fetched is the file as it was listed when comparison was asked for. An outdated diff stays until the new one comes.
	fetched    core.ChangedFile
	failed     bool
	comparison core.Comparison
	opened     []core.Span // the lines between the hunks that the user has opened

	parsed *changes.Diff // nil until the diff has come
	pairs  []changes.Pair
	drawn  *textview.Diff

	start, rows int // in the document
}

// stampOf changes whenever a file's diff does.
func stampOf(f core.ChangedFile) string { return fmt.Sprint(f.ID, f.Version, f.Added, f.Removed) }

func (s *section) needsDiff() bool { return !s.folded && stampOf(s.fetched) != stampOf(s.ChangedFile) }

func (s *section) parse() {
	s.parsed = changes.Parse(s.comparison, s.opened)
	s.pairs = s.parsed.Pairs()
	s.drawn = nil
}

// countRows guesses for a diff that has yet to come, so that the scroll bar is about right.
func (s *section) countRows(f form) int {
	switch above := 1 + len(s.remarks); {
	case s.folded:
		return 1
	case s.parsed == nil:
		return above + s.Added + s.Removed
	case f == paired:
		return above + len(s.pairs)
	default:
		return above + len(s.parsed.Lines)
	}
}

// A document is the diffs of all listed files, with a block for each row.
type document struct {
	palette  *theme.Palette
	sections []*section
	form     form
	length   int
	// open is called when the user asks for more of a file's lines.
	open func(*section, []core.Span)

	comments    []core.Comment
	editComment func(core.Comment)
	// commentOn is called when the user taps a line on a phone.
	commentOn func(s *section, line int)
}

// number gives each section its place.
func (d *document) number() {
	for _, s := range d.sections {
		s.start = d.length
		s.rows = s.countRows(d.form)
		d.length += s.rows
	}
}

// sectionAt gives the index of the section that has a block.
func (d *document) sectionAt(block int) int {
	return max(sort.Search(len(d.sections), func(i int) bool { return d.sections[i].start > block })-1, 0)
}

// linesAt gives the indexes in a section's diff of what a block shows. They are -1 above the diff's first line.
func (d *document) linesAt(s *section, block int) changes.Pair {
	row := block - s.start - 1 - len(s.remarks)
	switch {
	case row < 0 || s.parsed == nil || block >= s.start+s.rows:
		return changes.Pair{Old: -1, New: -1}
	case d.form == paired:
		return s.pairs[row]
	}
	return changes.Pair{Old: row, New: row}
}

// lines gives a block of the old half, or of the new half or the whole.
func (d *document) lines(block int, old bool) []textview.Line {
	s := d.sections[d.sectionAt(block)]
	row := block - s.start
	switch {
	case row == 0: // the room for the heading, which is a widget over the text
		room := []textview.Line{{Gap: headingGap + headingHeight() - blankRow}}
		if old {
			return room
		}
		return append(room, d.commentLines(s, 0)...)
	case row <= len(s.remarks):
		if d.form == paired && !old {
			return nil
		}
		return []textview.Line{d.remarkLine(s.remarks[row-1])}
	case s.parsed == nil:
		return []textview.Line{{}}
	}
	pair := d.linesAt(s, block)
	switch {
	case old:
		return d.diffLine(s, pair.Old, textview.OldNumbers)
	case d.form == unified:
		return d.diffLine(s, pair.New, textview.BothNumbers)
	}
	return d.diffLine(s, pair.New, textview.NewNumbers)
}

func (d *document) remarkLine(remark changes.Remark) textview.Line {
	line := textview.Text(remark.Text, widgets.Detail, d.palette.Dim)
	line.Indent = side - diffSide
	line.Gap = 2
	if remark.Warns {
		line.Spans[0].Ink = d.palette.Amber
	}
	return line
}

func (d *document) diffLine(s *section, i int, numbers textview.Numbers) []textview.Line {
	p := d.palette
	if i < 0 {
		return nil
	}
	if s.drawn == nil {
		s.drawn = textview.DrawDiff(p, s.language(), s.parsed, p.Panel, gutterDigits)
	}
	line := s.drawn.Line(i, numbers)
	if parsed := s.parsed; parsed.Lines[i].Hidden > 0 {
		line.Mark = unfoldShape
		line.MarkInk = p.Dim
		line.OneRow = theme.Touch // which makes it tall enough for a finger
		line.Tap = func() { d.open(s, parsed.Opening(i)) }
		return []textview.Line{line}
	}
	if theme.Touch {
		line.Tap = func() { d.commentOn(s, s.parsed.NumberAt(i)) }
	}
	if parsed := s.parsed.Lines[i]; parsed.After > 0 && parsed.Sign != changes.Removed && numbers != textview.OldNumbers {
		return append([]textview.Line{line}, d.commentLines(s, parsed.After)...)
	}
	return []textview.Line{line}
}

// whole is a document as a [textview.Source].
type whole struct{ *document }

type blockKey struct {
	document *document
	block    int
}

func (w whole) Len() int { return w.length }

func (w whole) Key(block int) any { return blockKey{w.document, block} }

func (w whole) Lines(block int) []textview.Line { return w.lines(block, false) }

// half is one side of a document as a [textview.Twinned] source.
type half struct {
	whole
	old bool
}

func (h half) Lines(block int) []textview.Line { return h.lines(block, h.old) }

func (h half) TwinLines(block int) []textview.Line { return h.lines(block, !h.old) }
