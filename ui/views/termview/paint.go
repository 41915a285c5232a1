package termview

import (
	"image"
	"image/color"
	"image/draw"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"skerry/ui/widgets/theme"
)

// A terminal is dark in either theme, as agents expect.
var (
	// Black is also what a window shows where nothing is painted. See [View.OnBareWindow].
	ground   = color.NRGBA{A: 0xff}
	ink      = theme.Mix(theme.Island.Text, theme.Island.Dim, 0.25)
	selected = theme.Mix(ground, theme.Island.Blue, 0.4)

	basic = [8]color.NRGBA{
		theme.Island.Hover, theme.Island.Coral, theme.Island.Green, theme.Island.Amber,
		theme.Island.Blue, theme.Island.Keyword, theme.Island.Name, theme.Mix(theme.Island.Text, theme.Island.Dim, 0.5),
	}
)

func shade(c color.Color, otherwise color.NRGBA) color.NRGBA {
	if indexed, ok := c.(ansi.IndexedColor); ok && indexed < 16 {
		c = ansi.BasicColor(indexed)
	}
	switch c := c.(type) {
	case nil:
		return otherwise
	case ansi.BasicColor:
		return theme.Mix(basic[c%8], theme.Island.Text, 0.3*float32(c/8))
	default:
		opaque := color.NRGBAModel.Convert(c).(color.NRGBA)
		opaque.A = 0xff
		return opaque
	}
}

// A look is all that a cell's pixels depend on.
type look struct {
	glyphKey
	ink, ground         color.NRGBA
	under, struck, ring bool
}

// lookOf gives the look of a style, with no letter yet.
func lookOf(style *uv.Style) look {
	has := func(attribute uint8) bool { return style.Attrs&attribute != 0 }
	l := look{
		glyphKey: glyphKey{bold: has(uv.AttrBold), italic: has(uv.AttrItalic)},
		ink:      shade(style.Fg, ink),
		ground:   shade(style.Bg, ground),
		under:    style.Underline != 0,
		struck:   has(uv.AttrStrikethrough),
	}
	if has(uv.AttrReverse) {
		l.ink, l.ground = l.ground, l.ink
	}
	if has(uv.AttrFaint) {
		l.ink = theme.Mix(l.ink, l.ground, 0.45)
	}
	return l
}

// blank reports whether the cell shows nothing but the terminal's ground.
func (l *look) blank() bool {
	return (l.letter == " " || l.cells == 0) && l.ground == ground && !l.under && !l.struck && !l.ring
}

// appendLooks adds the looks of one row of a frame.
func appendLooks(looks []look, f *frame, y int, selection span, focused bool) []look {
	row := f.rows[y]
	var styled look
	for x := range row {
		cell := &row[x]
		if x == 0 || cell.Style != row[x-1].Style { // which is rare, and slow to work out
			styled = lookOf(&cell.Style)
		}
		l := styled
		l.letter = cell.Content
		l.cells = cell.Width
		if cell.Style.Attrs&uv.AttrConceal != 0 {
			l.letter = " "
		}
		if selection.holds(x, y) {
			l.ink = ink
			l.ground = selected
		}
		switch {
		case f.cursor != uv.Pos(x, y):
		case focused:
			l.ink, l.ground = ground, ink
		default:
			l.ring = true
		}
		looks = append(looks, l)
	}
	return looks
}

// A brush paints cells on a picture.
type brush struct {
	*glyphs
	picture *image.RGBA
	tone    image.Uniform
	colour  color.RGBA
}

// dip gives a colour as an image. It reuses one, since a frame has thousands of cells.
func (b *brush) dip(tone color.NRGBA) *image.Uniform {
	b.colour = color.RGBA(tone) // they are all opaque
	b.tone.C = &b.colour
	return &b.tone
}

func (b *brush) fill(area image.Rectangle, tone color.NRGBA) {
	draw.Draw(b.picture, area, b.dip(tone), image.Point{}, draw.Src)
}

// paintRow leaves the terminal's own ground clear.
func (b *brush) paintRow(y int, row []look) {
	for x := 0; x < len(row); x += max(row[x].cells, 1) {
		if l := &row[x]; !l.blank() {
			b.paintCell(image.Rect(x*b.cell.X, y*b.cell.Y, (x+max(l.cells, 1))*b.cell.X, (y+1)*b.cell.Y), l)
		}
	}
}

func (b *brush) paintCell(area image.Rectangle, l *look) {
	line := max(b.cell.X/7, 1)
	switch {
	case l.ring:
		b.fill(area, theme.Island.Dim)
		b.fill(area.Inset(line), l.ground)
	case l.ground != ground:
		b.fill(area, l.ground)
	}
	if l.cells > 0 && l.letter != " " {
		if g := b.of(l.glyphKey); g.picture != nil {
			draw.Draw(b.picture, area, g.picture, image.Point{}, draw.Over)
		} else {
			draw.DrawMask(b.picture, area, b.dip(l.ink), image.Point{}, g.shape, image.Point{}, draw.Over)
		}
	}
	rule := func(top int) { b.fill(image.Rect(area.Min.X, top, area.Max.X, top+line), l.ink) }
	if l.under {
		rule(area.Max.Y - 2*line)
	}
	if l.struck {
		rule(area.Min.Y + b.cell.Y*9/16)
	}
}
