package termview

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/software"

	"skerry/core"
	"skerry/ui/widgets"
)

const (
	maxGlyphs = 4096
	maxLetter = 64 // bytes; more marks than this are not drawn
	// Drawn ahead of each letter and cut off, so that one from another typeface stands on the same line.
	lead  = "x  "
	slant = 0.2
)

// Agents draw with these, which few typefaces have.
var standIns = strings.NewReplacer("⏵", "▸", "⏴", "◂", "⏺", "●", "⏸", "‖", "⏹", "■", "⎿", "└", "╌", "─", "╎", "│")

// A glyph is a letter's shape, to be filled with a colour, or else its picture.
type glyph struct {
	shape   *image.Alpha
	picture image.Image
}

type glyphKey struct {
	letter       string
	cells        int
	bold, italic bool
}

// glyphs holds letters at one size. Fyne's own text would cost a texture for each run of cells, at each change.
type glyphs struct {
	scale float32
	cell  image.Point
	known map[glyphKey]glyph
}

func cellAt(scale float32) image.Point {
	size := widgets.Code.Measure("M")
	return image.Pt(
		max(int(math.Round(float64(size.Width*scale))), 1),
		max(int(math.Round(float64(size.Height*scale))), 1),
	)
}

func newGlyphs(scale float32) *glyphs {
	return &glyphs{scale: scale, cell: cellAt(scale), known: map[glyphKey]glyph{}}
}

func (g *glyphs) of(key glyphKey) glyph {
	key.letter = core.Clip(key.letter, maxLetter)
	found, known := g.known[key]
	if !known {
		found = g.render(key)
		if len(g.known) >= maxGlyphs {
			clear(g.known)
		}
		g.known[key] = found
	}
	return found
}

func (g *glyphs) render(key glyphKey) glyph {
	key.letter = standIns.Replace(key.letter)
	first, _ := utf8.DecodeRuneInString(key.letter)
	if shape := boxShape(first, g.cell); shape != nil {
		return glyph{shape: shape}
	}
	drawn := g.draw(key.letter, image.Pt(key.cells*g.cell.X, g.cell.Y))
	shape := image.NewAlpha(drawn.Rect)
	for y := range drawn.Rect.Dy() {
		var lean float64
		if key.italic {
			lean = (float64(y) - 0.55*float64(g.cell.Y)) * slant
		}
		for x := range drawn.Rect.Dx() {
			if at := drawn.NRGBAAt(x, y); at.A > 0x80 && min(at.R, at.G, at.B) < 0xc0 {
				return glyph{picture: drawn}
			}
			cover := coverAt(drawn, float64(x)+lean, y)
			if key.bold {
				cover += coverAt(drawn, float64(x)+lean-0.6*float64(g.scale), y) * 0.7
			}
			shape.SetAlpha(x, y, color.Alpha{A: uint8(min(cover, 255))})
		}
	}
	return glyph{shape: shape}
}

func coverAt(drawn *image.NRGBA, x float64, y int) float64 {
	left := math.Floor(x)
	return float64(drawn.NRGBAAt(int(left), y).A)*(1-(x-left)) + float64(drawn.NRGBAAt(int(left)+1, y).A)*(x-left)
}

// draw gives a letter in white, in the middle of its room, and smaller if it would not fit.
func (g *glyphs) draw(letter string, room image.Point) *image.NRGBA {
	face := widgets.Code
	face.Size *= g.scale
	if width := face.Width(letter); width > 1.15*float32(room.X) {
		face.Size *= max(1.15*float32(room.X)/width, 0.8)
	}
	text := &canvas.Text{Color: color.White, TextSize: face.Size, TextStyle: face.Style}
	widgets.SetText(text, lead+letter)
	text.Resize(text.MinSize())
	surface := software.NewTransparentCanvas()
	surface.SetPadded(false)
	surface.SetContent(container.NewWithoutLayout(text))
	surface.Resize(text.MinSize().AddWidthHeight(float32(room.X), 0))
	left := face.Width(lead) + (face.Width(letter)-float32(room.X))/2
	top := (face.Measure(lead).Height - float32(room.Y)) / 2
	drawn := image.NewNRGBA(image.Rectangle{Max: room})
	origin := image.Pt(int(math.Round(float64(left))), int(math.Round(float64(top))))
	draw.Draw(drawn, drawn.Rect, surface.Capture(), origin, draw.Src)
	return drawn
}
