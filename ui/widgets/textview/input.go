package textview

import (
	"cmp"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	thumbReach = 14
	keyStep    = 40
	// The cursor looks this many blocks ahead for a line that can be pressed.
	cursorReach = 200
)

// A spot is a place in the text.
type spot struct{ block, line, offset int }

func (a spot) compare(b spot) int {
	return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.line, b.line), cmp.Compare(a.offset, b.offset))
}

type input struct {
	anchor, head    spot // of the selection
	hovered, cursor spot // lines

	focused, hovering, hasCursor, pressable bool
	dragging, onThumb                       bool
}

// at gives what is drawn nearest to a point, and the link there, if any.
func (s *View) at(point fyne.Position) (where spot, line Line, link string, exact bool) {
	for _, b := range s.visible {
		for _, r := range b.rows {
			if y := b.y + r.y; y > point.Y && line.Spans != nil {
				return where, line, link, exact
			}
			where = spot{b.index, r.line, r.from}
			line = b.lines[r.line]
			link = ""
			exact = point.Y >= b.y+r.y && point.Y < b.y+r.y+r.height
			if point.Y >= b.y+r.y+r.height {
				where.offset = r.to
			} else if exact {
				where.offset, link = s.offsetAt(b.pieces(r), r, point.X-s.Side)
				return where, line, link, true
			}
		}
	}
	return where, line, link, exact
}

func (s *View) offsetAt(pieces []piece, r row, x float32) (offset int, link string) {
	for _, p := range pieces {
		measure := s.ruler.of(p.Face)
		left := p.x
		if x >= p.x && x < p.x+p.width {
			link = p.Link
		}
		for i, letter := range p.Text {
			left += measure(letter)
			if x < left-measure(letter)/2 {
				return min(p.offset+i, r.to), link
			}
		}
	}
	return r.to, link
}

func (s *View) selection() (from, to spot) {
	if s.anchor.compare(s.head) > 0 {
		return s.head, s.anchor
	}
	return s.anchor, s.head
}

func (s *View) selectedIn(block int, r row) (from, to int, some bool) {
	first, last := s.selection()
	start := spot{block, r.line, r.from}
	end := spot{block, r.line, r.to}
	if first == last || first.compare(end) > 0 || last.compare(start) <= 0 {
		return 0, 0, false
	}
	if first.compare(start) > 0 {
		start = first
	}
	if last.compare(end) < 0 {
		end = last
	}
	return start.offset, end.offset, true
}

// Selected gives the text that is selected.
func (s *View) Selected() string {
	first, last := s.selection()
	var lines []string
	for block := max(first.block, 0); first != last && block <= min(last.block, s.source.Len()-1); block++ {
		for i, line := range s.source.Lines(block) {
			text := line.text()
			if block == first.block && i < first.line || block == last.block && i > last.line {
				continue
			}
			if block == last.block && i == last.line {
				text = text[:min(last.offset, len(text))]
			}
			if block == first.block && i == first.line {
				text = text[min(first.offset, len(text)):]
			}
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}

// Scrolled implements [fyne.Scrollable].
func (s *View) Scrolled(e *fyne.ScrollEvent) { s.ScrollBy(-e.Scrolled.DY) }

// Dragged implements [fyne.Draggable].
func (s *View) Dragged(e *fyne.DragEvent) {
	if theme.Touch {
		s.ScrollBy(-e.Dragged.DY)
		return
	}
	if start := e.Position.Subtract(e.Dragged); !s.dragging {
		s.dragging, s.onThumb = true, start.X > s.Size().Width-thumbReach
		s.anchor, _, _, _ = s.at(start)
		s.head = s.anchor
		widgets.Focus(s)
	}
	y := e.Position.Y
	height := s.Size().Height
	if s.onThumb {
		s.jump(y / height)
		return
	}
	s.head, _, _, _ = s.at(e.Position)
	if y < 0 || y > height {
		s.ScrollBy(min(y, 0) + max(y-height, 0))
	}
	s.Refresh()
}

func (s *View) jump(share float32) {
	if count := s.source.Len(); count > 0 {
		place := min(max(share, 0), 1) * float32(count)
		s.top = min(int(place), count-1)
		s.offset = (place - float32(s.top)) * s.block(s.top).height
		s.atEnd = false
		s.scrolled()
	}
}

// DragEnd implements [fyne.Draggable].
func (s *View) DragEnd() { s.dragging = false }

// Tapped implements [fyne.Tappable].
func (s *View) Tapped(e *fyne.PointEvent) {
	_, line, link, exact := s.at(e.Position)
	s.anchor = spot{}
	s.head = spot{}
	s.hasCursor = false
	if !theme.Touch {
		widgets.Focus(s)
	}
	s.Refresh()
	if exact {
		s.press(line, link)
	}
}

func (s *View) press(line Line, link string) {
	switch {
	case link != "" && s.OnLink != nil:
		s.OnLink(link)
	case line.Tap != nil:
		s.atEnd = false // what opens must not push its own line away
		line.Tap()
	}
}

// MouseIn implements [desktop.Hoverable].
func (s *View) MouseIn(e *desktop.MouseEvent) { s.MouseMoved(e) }

// MouseMoved implements [desktop.Hoverable].
func (s *View) MouseMoved(e *desktop.MouseEvent) {
	where, line, link, exact := s.at(e.Position)
	where.offset = 0
	s.pressable = exact && (line.Tap != nil || link != "")
	if hovering := exact && line.Tap != nil; hovering != s.hovering || hovering && where != s.hovered {
		s.hovering = hovering
		s.hovered = where
		s.Refresh()
	}
}

// MouseOut implements [desktop.Hoverable].
func (s *View) MouseOut() {
	if s.hovering {
		s.hovering = false
		s.Refresh()
	}
}

// Cursor implements [desktop.Cursorable].
func (s *View) Cursor() desktop.Cursor {
	if s.pressable {
		return desktop.PointerCursor
	}
	return desktop.TextCursor
}

// FocusGained implements [fyne.Focusable].
func (s *View) FocusGained() { s.focused = true; s.Refresh() }

// FocusLost implements [fyne.Focusable].
func (s *View) FocusLost() { s.focused = false; s.Refresh() }

// TypedRune implements [fyne.Focusable].
func (*View) TypedRune(rune) {}

// TypedKey implements [fyne.Focusable].
func (s *View) TypedKey(key *fyne.KeyEvent) {
	page := s.Size().Height - keyStep
	if distance, scrolls := map[fyne.KeyName]float32{fyne.KeyUp: -keyStep, fyne.KeyDown: keyStep, fyne.KeyPageUp: -page, fyne.KeyPageDown: page}[key.Name]; scrolls {
		s.hasCursor = false
		s.ScrollBy(distance)
		return
	}
	switch key.Name {
	case fyne.KeyHome:
		s.jump(0)
		if s.OnHome != nil {
			s.OnHome()
		}
	case fyne.KeyEnd:
		s.jump(1)
	case fyne.KeyLeft:
		s.moveCursor(-1)
	case fyne.KeyRight:
		s.moveCursor(1)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		if c := s.cursor; s.hasCursor && c.block >= 0 && c.block < s.source.Len() && c.line < len(s.block(c.block).lines) {
			line := s.block(c.block).lines[c.line]
			s.press(line, line.link())
		}
	default:
		widgets.PassKey(s, key)
	}
}

// moveCursor goes to the next line that can be pressed, from the edge of the view if the cursor is not in it.
func (s *View) moveCursor(direction int) {
	first, last := s.InView()
	from := s.cursor
	if !s.hasCursor || from.block < first || from.block > last {
		from = (spot{block: first, line: -1})
		if direction < 0 {
			from = spot{block: last, line: math.MaxInt}
		}
	}
	for block, left := from.block, cursorReach; block >= 0 && block < s.source.Len() && left > 0; block, left = block+direction, left-1 {
		lines := s.block(block).lines
		for n := range lines {
			if direction < 0 {
				n = len(lines) - 1 - n
			}
			if here := (spot{block: block, line: n}); (lines[n].Tap != nil || lines[n].link() != "") &&
				here.compare(from) == direction {
				s.cursor = here
				s.hasCursor = true
				if block <= first || block >= last {
					s.top, s.offset, s.atEnd = block, -s.Size().Height/3, false
				}
				s.scrolled()
				return
			}
		}
	}
}

// TypedShortcut implements [fyne.Shortcutable].
func (s *View) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut := shortcut.(type) {
	case *fyne.ShortcutCopy:
		if text := s.Selected(); text != "" {
			shortcut.Clipboard.SetContent(text)
		}
	case *fyne.ShortcutSelectAll:
		s.anchor, s.head = spot{}, spot{block: s.source.Len()}
		s.Refresh()
	default:
		widgets.PassShortcut(s, shortcut)
	}
}
