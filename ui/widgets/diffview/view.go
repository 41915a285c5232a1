// Package diffview shows commands and diffs. Long lines wrap and long texts
// scroll, so nothing is ever cut off; only the rows in view are built.
package diffview

import (
	"image/color"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// RowHeight is the height of one row, and Margin the room above the first and below the last.
const (
	RowHeight = 18
	Margin    = 8
	side      = 12
)

// A View shows lines. It is as tall as they are, up to a limit, and then scrolls.
type View struct {
	widget.BaseWidget
	palette *theme.Palette
	maxRows int

	lines          []present.Line
	rows           []row
	wrappedFor     float32
	digits, signed int // columns before the text
	widths         map[rune]float32

	scroll *container.Scroll
	sheet  *fyne.Container
	shown  []*rowView
}

// New makes a view of lines that is about width wide, so that its height is known before it is laid out.
func New(p *theme.Palette, lines []present.Line, width float32, maxRows int) *View {
	v := &View{palette: p, maxRows: maxRows, lines: lines, widths: map[rune]float32{}}
	v.ExtendBaseWidget(v)
	var highest int32
	for _, line := range lines {
		highest = max(highest, line.Number)
		if line.Kind == present.AddedLine || line.Kind == present.RemovedLine {
			v.signed = 2
		}
	}
	if highest > 0 {
		v.digits = len(strconv.Itoa(int(highest))) + 1
	}
	v.sheet = container.New(sheet{v})
	v.scroll = container.NewVScroll(v.sheet)
	v.scroll.OnScrolled = func(fyne.Position) { v.fill() }
	v.wrapTo(width)
	return v
}

// Rows gives the number of rows, and whether some of them are out of view.
func (v *View) Rows() (count int, scrolls bool) { return len(v.rows), len(v.rows) > v.maxRows }

// MinSize implements [fyne.Widget].
func (v *View) MinSize() fyne.Size {
	return fyne.NewSize(0, float32(min(len(v.rows), v.maxRows))*RowHeight+2*Margin)
}

// Resize implements [fyne.Widget].
func (v *View) Resize(size fyne.Size) {
	if size.Width > 0 {
		v.wrapTo(size.Width)
	}
	v.BaseWidget.Resize(size)
	v.fill()
}

// CreateRenderer implements [fyne.Widget].
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(widgets.Panel(v.palette.Panel, 10, widgets.Pad(Margin, 0, v.scroll)))
}

func (v *View) measure(r rune) float32 {
	width, known := v.widths[r]
	if !known {
		width = widgets.Code.Width(string(r))
		v.widths[r] = width
	}
	return width
}

func (v *View) textLeft() float32 { return side + float32(v.digits+v.signed)*v.measure('0') }

func (v *View) wrapTo(width float32) {
	if width != v.wrappedFor {
		v.wrappedFor, v.rows = width, wrap(v.lines, width-v.textLeft()-side, v.measure)
	}
}

// fill points the few row views at the rows that are in sight.
func (v *View) fill() {
	first := max(int(v.scroll.Offset.Y/RowHeight), 0)
	for len(v.shown) < min(int(v.Size().Height/RowHeight)+2, len(v.rows)) {
		view := newRowView()
		v.shown = append(v.shown, view)
		v.sheet.Objects = append(v.sheet.Objects, view.Container)
	}
	for i, view := range v.shown {
		view.Hidden = first+i >= len(v.rows)
		if !view.Hidden {
			v.draw(view, first+i)
		}
	}
	canvas.Refresh(v.sheet)
}

type rowView struct {
	*fyne.Container
	ground             *canvas.Rectangle
	marks              *fyne.Container
	number, sign, text *canvas.Text
}

func newRowView() *rowView {
	code := func() *canvas.Text {
		text := &canvas.Text{TextSize: widgets.Code.Size, TextStyle: widgets.Code.Style}
		widgets.SetText(text, "")
		return text
	}
	r := &rowView{
		ground: &canvas.Rectangle{},
		marks:  container.NewWithoutLayout(),
		number: code(),
		sign:   code(),
		text:   code(),
	}
	r.number.Alignment = fyne.TextAlignTrailing
	r.Container = container.NewWithoutLayout(r.ground, r.marks, r.number, r.sign, r.text)
	return r
}

func (v *View) draw(view *rowView, index int) {
	r := v.rows[index]
	p := v.palette
	column := v.measure('0')
	var ground color.Color = color.Transparent
	ink := p.Text
	sign := ""
	left := v.textLeft()
	switch r.Kind {
	case present.AddedLine:
		ground, sign, view.sign.Color = theme.Mix(p.Panel, p.Green, 0.16), "+", p.Green
	case present.RemovedLine:
		ground, sign, view.sign.Color = theme.Mix(p.Panel, p.Coral, 0.16), "−", p.Coral
	case present.HeadingLine:
		left = side
	case present.ContextLine, present.AsideLine:
		ink = p.Dim
	case present.PlainLine, present.ProseLine:
	}
	view.ground.FillColor, view.number.Color, view.text.Color = ground, p.Faint, ink
	number := ""
	if r.Number > 0 {
		number = strconv.Itoa(int(r.Number))
	}
	if r.offset > 0 {
		sign = ""
	}
	widgets.SetText(view.number, number)
	widgets.SetText(view.sign, sign)
	widgets.SetText(view.text, widgets.Anchored(r.Text))
	place := func(object fyne.CanvasObject, x, y, width float32) {
		object.Move(fyne.NewPos(float32(int(x)), y)) // text between pixels is blurred
		object.Resize(fyne.NewSize(width, RowHeight))
	}
	place(view.Container, 0, float32(index)*RowHeight, v.wrappedFor)
	place(view.ground, 0, 0, v.wrappedFor)
	place(view.number, side, 0, float32(max(v.digits-1, 0))*column)
	place(view.sign, side+float32(v.digits)*column, 0, column)
	place(view.text, left, 0, v.wrappedFor-left)
	view.marks.Objects = nil
	for _, span := range r.Marks {
		if from, to := max(span.From-r.offset, 0), min(span.To-r.offset, len(r.Text)); from < to {
			mark := canvas.NewRectangle(theme.Mix(p.Panel, p.Coral, 0.35))
			place(mark, left+widgets.Code.Width(r.Text[:from])-1, 0, widgets.Code.Width(r.Text[from:to])+2)
			view.marks.Objects = append(view.marks.Objects, mark)
		}
	}
	place(view.marks, 0, 0, v.wrappedFor)
	view.Refresh()
}

// sheet is as tall as all the rows, though it holds only those in sight.
type sheet struct{ view *View }

func (s sheet) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, float32(len(s.view.rows))*RowHeight)
}

func (sheet) Layout([]fyne.CanvasObject, fyne.Size) {}
