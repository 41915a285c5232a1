package widgets

import (
	"fmt"
	"image"
	"image/color"
	"log/slog"
	"strings"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

const maxIconPictures = 512

type iconKey struct {
	shape Shape
	ink   color.NRGBA
	size  image.Point // in pixels
}

// iconPictures caches drawn icons, since Fyne's own images would read their SVG again at every refresh.
// It is used only while painting.
var iconPictures = map[iconKey]*image.RGBA{}

// iconPicture gives a shape as large as fits, in the middle of its room.
func iconPicture(key iconKey) *image.RGBA {
	picture, known := iconPictures[key]
	if !known {
		if len(iconPictures) >= maxIconPictures {
			clear(iconPictures)
		}
		picture = drawIcon(key)
		iconPictures[key] = picture
	}
	return picture
}

func drawIcon(key iconKey) *image.RGBA {
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 14 14"><g fill="none" stroke="INK" ` +
		`stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round">%s</g></svg>`
	ink := fmt.Sprintf("#%02x%02x%02x", key.ink.R, key.ink.G, key.ink.B)
	source := strings.ReplaceAll(fmt.Sprintf(frame, key.shape), "INK", ink)
	picture := image.NewRGBA(image.Rectangle{Max: key.size})
	svg, err := oksvg.ReadIconStream(strings.NewReader(source))
	if err != nil {
		slog.Warn("an icon cannot be read", "cause", err)
		return picture
	}
	width, height := key.size.X, key.size.Y
	side := min(width, height)
	svg.SetTarget(float64((width-side)/2), float64((height-side)/2), float64(side), float64(side))
	svg.Draw(rasterx.NewDasher(width, height, rasterx.NewScannerGV(width, height, picture, picture.Rect)), 1)
	return picture
}
