package termview

import (
	"cmp"
	"image"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"

	"skerry/core"
	"skerry/platform/screen"
)

func newScreen(size core.Size) *screen.Screen {
	s := screen.New(size.Columns, size.Rows)
	s.With(func(e *vt.Emulator) {
		e.SetDefaultBackgroundColor(ground)
		e.SetDefaultForegroundColor(ink)
	})
	return s
}

// A frame is what a screen showed at one moment.
type frame struct {
	rows   [][]uv.Cell
	cursor uv.Position // off the screen if it is hidden
	back   int         // how far it was scrolled back
	most   int         // how far it could be
}

// read makes the frame what a screen shows, scrolled back by some lines. It reuses the frame's rows.
func (f *frame) read(s *vt.Emulator, back int) {
	f.most = 0
	if !s.IsAltScreen() {
		f.most = s.ScrollbackLen()
	}
	f.back = min(back, f.most)
	f.cursor = s.CursorPosition().Add(uv.Pos(0, f.back))
	if s.CursorHidden() {
		f.cursor.Y = -1
	}
	if f.size() != s.Bounds().Size() {
		f.rows = make([][]uv.Cell, s.Height())
		for y := range f.rows {
			f.rows[y] = make([]uv.Cell, s.Width())
		}
	}
	for y, row := range f.rows {
		for x := range row {
			cell := s.CellAt(x, y-f.back)
			if y < f.back {
				cell = s.ScrollbackCellAt(x, f.most-f.back+y)
			}
			row[x] = *cmp.Or(cell, &uv.EmptyCell)
		}
	}
}

// size gives its columns and rows.
func (f *frame) size() image.Point {
	if len(f.rows) == 0 {
		return image.Point{}
	}
	return image.Pt(len(f.rows[0]), len(f.rows))
}

// A span is the cells from one place up to another, in reading order.
type span struct{ from, to uv.Position }

func earlier(a, b uv.Position) bool { return a.Y < b.Y || a.Y == b.Y && a.X < b.X }

func (s span) holds(x, y int) bool {
	return !earlier(uv.Pos(x, y), s.from) && earlier(uv.Pos(x, y), s.to)
}

func (f *frame) text(within span) string {
	var lines []string
	for y := within.from.Y; y <= min(within.to.Y, len(f.rows)-1); y++ {
		var line strings.Builder
		for x, cell := range f.rows[y] {
			if within.holds(x, y) {
				line.WriteString(cell.Content)
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return strings.Join(lines, "\n")
}

// copied joins the rows of a line that has wrapped, which it takes a row that is full of words for.
func (f *frame) copied(within span) string {
	var text strings.Builder
	for i, line := range strings.Split(f.text(within), "\n") {
		if y := within.from.Y + i - 1; i > 0 {
			if last := f.rows[y][len(f.rows[y])-1].Content; last == " " || last >= "─" && last <= "▟" {
				text.WriteString("\n")
			}
		}
		text.WriteString(line)
	}
	return text.String()
}

func (f *frame) wordAt(at uv.Position) (word span) {
	if at.Y >= len(f.rows) {
		return word
	}
	row := f.rows[at.Y]
	inWord := func(x int) bool {
		return x >= 0 && x < len(row) && !strings.ContainsAny(row[x].Content, " \"'`()[]{}<>│")
	}
	for word.from = at; inWord(word.from.X - 1); {
		word.from.X--
	}
	for word.to = at; inWord(word.to.X); {
		word.to.X++
	}
	return word
}
