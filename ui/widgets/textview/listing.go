package textview

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/present"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// The measures of a [Listing]. Its margin is the room above the first row and below the last.
const (
	ListingRowHeight = 18
	ListingMargin    = 8
	listingSide      = 12
)

// A Listing shows a command or a diff that a person is asked to approve. Long lines wrap, so nothing is cut off.
// It is as tall as its lines up to a limit, and then scrolls. It never takes a click or the keyboard.
type Listing struct {
	widget.BaseWidget
	pane    pane
	source  *listingSource
	maxRows int

	rows       int
	countedFor float32 // the width that rows was counted for
}

// NewListing makes a listing that is about width wide, so that its height is known before it is laid out.
func NewListing(p *theme.Palette, lines []present.Line, width float32, maxRows int) *Listing {
	l := &Listing{pane: newPane(p, listingSide), source: newListingSource(p, lines), maxRows: maxRows}
	l.ExtendBaseWidget(l)
	l.pane.ExtendBaseWidget(&l.pane)
	l.pane.source = l.source
	l.pane.thumbTone = p.Faint // the user must see that there is more
	l.countRows(width)
	return l
}

// Inside names what the listing is in, which then scrolls when the listing cannot.
func (l *Listing) Inside(outer fyne.Scrollable) *Listing {
	l.pane.outer = outer
	return l
}

// ShowEnd scrolls to the last line.
func (l *Listing) ShowEnd() { l.pane.ScrollTo(len(l.source.lines) - 1) }

// Rows gives the number of rows, and whether some of them are out of view.
func (l *Listing) Rows() (count int, scrolls bool) { return l.rows, l.rows > l.maxRows }

// MinSize implements [fyne.Widget].
func (l *Listing) MinSize() fyne.Size {
	return fyne.NewSize(0, float32(min(l.rows, l.maxRows))*ListingRowHeight+2*ListingMargin)
}

// Resize implements [fyne.Widget].
func (l *Listing) Resize(size fyne.Size) {
	if size.Width > 0 && size.Width != l.countedFor {
		l.countRows(size.Width)
	}
	l.BaseWidget.Resize(size)
}

// CreateRenderer implements [fyne.Widget].
func (l *Listing) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(widgets.Panel(l.pane.palette.Panel, 10, widgets.Pad(ListingMargin, 0, &l.pane)))
}

func (l *Listing) countRows(width float32) {
	l.countedFor = width
	l.rows = 0
	for i := range l.source.lines {
		line := l.source.text(i)
		l.rows += len(l.pane.ruler.wrap(line, roomFor(line, width-2*listingSide)))
	}
}

// listingSource is a [Source] with a block for each line. Its margin has a column of line numbers and one of signs,
// each only if some line needs it.
type listingSource struct {
	palette *theme.Palette
	lines   []present.Line

	numberRight, signRight, indent float32

	// diff colours the lines of the file that was drawn last. It starts at the index diffStart.
	diff      *Diff
	diffStart int
}

func newListingSource(p *theme.Palette, lines []present.Line) *listingSource {
	var highest int32
	signed := false
	for _, line := range lines {
		highest = max(highest, line.Number)
		signed = signed || line.Kind == present.AddedLine || line.Kind == present.RemovedLine
	}
	s := &listingSource{palette: p, lines: lines}
	letter := widgets.Code.Width("0")
	if highest > 0 {
		s.numberRight = letter * float32(len(strconv.Itoa(int(highest))))
		s.indent = s.numberRight + letter
	}
	if signed {
		s.signRight = s.indent + letter
		s.indent = s.signRight + letter
	}
	return s
}

func (s *listingSource) Len() int { return len(s.lines) }

func (s *listingSource) Key(block int) any { return block }

func (s *listingSource) Lines(block int) []Line {
	from := s.lines[block]
	line := s.text(block)
	line.Risks = from.Marks
	spellsOut := strings.Contains(from.Text, "‹U+") // colours would make a hidden character's name look like source
	if from.File != "" && from.Kind != present.AsideLine && !spellsOut {
		// The rows were counted for the plain line, so colours are used only if they leave its text as it is.
		if coloured := (Line{Spans: s.coloured(block)}); coloured.text() == from.Text && from.Text != "" {
			line.Spans = coloured.Spans
		}
	}
	if from.Number > 0 {
		line.addNumber(s.palette, int(from.Number), s.numberRight)
	}
	if from.Kind == present.AddedLine || from.Kind == present.RemovedLine {
		line.markChanged(s.palette, from.Kind == present.AddedLine, s.palette.Panel, s.signRight)
	}
	return []Line{line}
}

// coloured gives a line of a file's diff in the colours of its language.
func (s *listingSource) coloured(block int) []Span {
	if s.diff == nil || block < s.diffStart || block >= s.diffStart+len(s.diff.spans) {
		file := s.lines[block].File
		start := block
		for start > 0 && s.lines[start-1].File == file {
			start--
		}
		end := block
		for end < len(s.lines) && s.lines[end].File == file {
			end++
		}
		s.diff = DrawDiff(s.palette, LanguageOf(file), changes.OfListing(s.lines[start:end]), s.palette.Panel, 0)
		s.diffStart = start
	}
	return s.diff.spansOf(block - s.diffStart)
}

// text gives a line without its margin and marks, which is enough to wrap it.
func (s *listingSource) text(block int) Line {
	from := s.lines[block]
	ink := s.palette.Text
	if from.Kind == present.ContextLine || from.Kind == present.AsideLine {
		ink = s.palette.Dim
	}
	line := Text(from.Text, widgets.Code, ink)
	line.Exact = true
	if from.Kind != present.HeadingLine {
		line.Indent = s.indent
	}
	return line
}
