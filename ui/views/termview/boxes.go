package termview

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
)

// Lines and blocks are drawn, since a typeface's own leave gaps between cells.
const (
	// By their arms: left 1, up 2, right 4 and down 8.
	lightLines = " ╴╵┘╶─└┴╷┐│┤┌┬├┼"
	heavyLines = " ╸╹┛╺━┗┻╻┓┃┫┏┳┣╋"
	roundLines = "   ╯  ╰  ╮  ╭"
	// By their quarters: upper left 1, upper right 2, lower left 4 and lower right 8.
	quarters = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
)

func placeIn(table string, r rune) int {
	before, _, found := strings.Cut(table, string(r))
	if !found {
		return 0
	}
	return len([]rune(before))
}

// boxShape gives a letter's shape if it is a line or a block, and else nil.
func boxShape(r rune, cell image.Point) *image.Alpha {
	shape := image.NewAlpha(image.Rectangle{Max: cell})
	fill := func(x0, y0, x1, y1 int, cover uint8) {
		draw.Draw(shape, image.Rect(x0, y0, x1, y1), image.NewUniform(color.Alpha{A: cover}), image.Point{}, draw.Src)
	}
	w := cell.X
	h := cell.Y
	thick := max(cell.X/7, 1)
	arms := placeIn(lightLines, r)
	if heavy := placeIn(heavyLines, r); heavy > 0 {
		arms = heavy
		thick = 2 * thick
	}
	x, y := (w-thick)/2, (h-thick)/2
	parts := [4][4]int{
		{0, y, x + thick, y + thick},
		{x, 0, x + thick, y + thick},
		{x, y, w, y + thick},
		{x, y, x + thick, h},
	}
	switch {
	case arms > 0:
	case placeIn(quarters, r) > 0:
		arms = placeIn(quarters, r)
		parts = [4][4]int{{0, 0, w / 2, h / 2}, {w / 2, 0, w, h / 2}, {0, h / 2, w / 2, h}, {w / 2, h / 2, w, h}}
	case placeIn(roundLines, r) > 0:
		bend(shape, placeIn(roundLines, r), float64(x)+float64(thick)/2, float64(y)+float64(thick)/2, float64(thick))
	case r >= '▁' && r <= '▇':
		fill(0, h-h*int(r-'▁'+1)/8, w, h, 0xff)
	case r >= '▉' && r <= '▏':
		fill(0, 0, max(w*int('▏'-r+1)/8, 1), h, 0xff)
	case r >= '░' && r <= '▓':
		fill(0, 0, w, h, uint8(r-'░'+1)*0x40)
	default:
		return nil
	}
	for i, part := range parts {
		if arms&(1<<i) != 0 {
			fill(part[0], part[1], part[2], part[3], 0xff)
		}
	}
	return shape
}

// bend draws a round corner about the place where its two arms would meet.
func bend(shape *image.Alpha, arms int, middleX, middleY, thick float64) {
	radius := float64(shape.Rect.Dx()) / 2.4
	for y := range shape.Rect.Dy() {
		for x := range shape.Rect.Dx() {
			across := float64(x) + 0.5 - middleX
			along := float64(y) + 0.5 - middleY
			if arms&1 != 0 {
				across = -across
			}
			if arms&2 != 0 {
				along = -along
			}
			off := math.Abs(math.Hypot(max(radius-across, 0), max(radius-along, 0)) - radius)
			shape.SetAlpha(x, y, color.Alpha{A: uint8(255 * min(max(thick/2+0.5-off, 0), 1))})
		}
	}
}
