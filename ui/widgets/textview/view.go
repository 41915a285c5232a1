package textview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/widgets/theme"
)

// bottomRoom is left under the last block.
const bottomRoom = 8

// A View scrolls by a block and an offset into it, so it never needs the height of the whole.
type View struct {
	widget.BaseWidget
	// Side is the room at its left and right.
	Side float32
	// Follows keeps it at its end while it is there.
	Follows bool
	// OnLink is given the address of a link that was pressed. Nothing is opened otherwise.
	OnLink func(address string)
	// OnScrolled is called after the user has moved it.
	OnScrolled func()
	// OnHome is called when the user asks for its start.
	OnHome func()

	palette *theme.Palette
	source  Source
	ruler   ruler
	laid    map[any]*block
	laidFor float32

	top     int
	offset  float32
	atEnd   bool
	visible []placed
	pen     pen
	input
}

// placed is a block that is in view.
type placed struct {
	*block
	index int
	y     float32
}

// New makes an empty sheet.
func New(p *theme.Palette, side float32) *View {
	s := &View{Side: side, palette: p, source: &List[int]{}, ruler: ruler{}, laid: map[any]*block{}}
	s.ExtendBaseWidget(s)
	return s
}

// Open shows a source from its start or, if the sheet follows, its end.
func (s *View) Open(source Source) {
	s.source = source
	s.top = 0
	s.offset = 0
	s.atEnd = s.Follows
	s.input = input{focused: s.focused}
	s.Refresh()
}

// Update shows a source that is much like the last, whose blocks in view have moved by shift.
func (s *View) Update(source Source, shift int) {
	s.source = source
	s.top = max(s.top+shift, 0)
	s.anchor.block, s.head.block, s.cursor.block = s.anchor.block+shift, s.head.block+shift, s.cursor.block+shift
	s.Refresh()
}

// InView gives the first and last block that can be seen.
func (s *View) InView() (first, last int) { return s.top, s.top + max(len(s.visible)-1, 0) }

// AtEnd reports whether its end can be seen.
func (s *View) AtEnd() bool { return s.atEnd }

// ScrollTo brings a block to the top.
func (s *View) ScrollTo(block int) {
	s.top = max(block, 0)
	s.offset = 0
	s.atEnd = false
	s.Refresh()
}

// Reveal scrolls down to the end of a block in view, as far as leaves its start there too.
func (s *View) Reveal(block int) {
	s.Refresh()
	for _, b := range s.visible {
		if b.index == block {
			s.ScrollBy(max(min(b.y+b.height+bottomRoom-s.Size().Height, b.y), 0))
			return
		}
	}
}

// ScrollBy moves it down, or up for a negative distance.
func (s *View) ScrollBy(distance float32) {
	s.offset = s.offset + distance
	s.atEnd = false
	s.scrolled()
}

func (s *View) scrolled() {
	s.Refresh()
	if s.OnScrolled != nil {
		s.OnScrolled()
	}
}

func (s *View) block(index int) *block {
	key := s.source.Key(index)
	if s.laid[key] == nil {
		s.laid[key] = s.ruler.layOut(s.source.Lines(index), s.laidFor)
	}
	return s.laid[key]
}

// settle works out what is in view.
func (s *View) settle(size fyne.Size) {
	count := s.source.Len()
	s.visible = s.visible[:0]
	if count == 0 || size.Width <= 0 || size.Height <= 0 {
		return
	}
	if width := size.Width - 2*s.Side; width != s.laidFor {
		s.laidFor = width
		clear(s.laid)
	}
	s.top = max(min(s.top, count-1), 0)
	if s.Follows && s.atEnd {
		s.top, s.offset = count-1, s.block(count-1).height
	}
	s.normalise()
	bottom, next := -s.offset, s.top
	for ; next < count && bottom < size.Height; next++ {
		bottom += s.block(next).height
	}
	s.atEnd = next == count && bottom+bottomRoom <= size.Height+0.5
	if s.atEnd {
		s.offset -= size.Height - bottom - bottomRoom
		s.normalise()
	}
	inUse := make(map[any]*block, len(s.laid))
	for index, y := s.top, -s.offset; index < count && y < size.Height; index++ {
		b := s.block(index)
		s.visible, y, inUse[s.source.Key(index)] = append(s.visible, placed{b, index, y}), y+b.height, b
	}
	s.laid = inUse
}

func (s *View) normalise() {
	for s.offset < 0 && s.top > 0 {
		s.top--
		s.offset += s.block(s.top).height
	}
	for s.top < s.source.Len()-1 && s.offset >= s.block(s.top).height {
		s.offset -= s.block(s.top).height
		s.top++
	}
	s.offset = max(s.offset, 0)
}

// thumb gives the part of the whole that is in view, as if all blocks were of one height.
func (s *View) thumb() (from, to float32) {
	if len(s.visible) == 0 {
		return 0, 1
	}
	last := s.visible[len(s.visible)-1]
	count := float32(s.source.Len())
	from = (float32(s.top) + min(s.offset/max(s.visible[0].height, 1), 1)) / count
	return from, (float32(last.index) + min((s.Size().Height-last.y)/max(last.height, 1), 1)) / count
}

// CreateRenderer implements [fyne.Widget].
func (s *View) CreateRenderer() fyne.WidgetRenderer { return renderer{s} }
