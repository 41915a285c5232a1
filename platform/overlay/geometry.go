// Package overlay keeps a window above all others, at the top of a screen,
// without it ever taking the keyboard uninvited.
package overlay

import (
	"image"
	"math"
)

// Frame gives the place of a window of this size whose middle is at a share of
// the screen's width, a gap below its top. It stays on the screen.
func Frame(screen image.Rectangle, share float64, size image.Point, gap int) image.Rectangle {
	left := screen.Min.X + int(math.Round(share*float64(screen.Dx()))) - size.X/2
	left = max(min(left, screen.Max.X-gap-size.X), screen.Min.X+gap)
	return image.Rectangle{Max: size}.Add(image.Pt(left, screen.Min.Y+gap))
}

// Share is the inverse of [Frame] for a middle at x. Near the centre, it snaps there.
func Share(screen image.Rectangle, x int) float64 {
	const snap = 0.015
	share := min(max(float64(x-screen.Min.X)/float64(screen.Dx()), 0), 1)
	if math.Abs(share-0.5) < snap {
		return 0.5
	}
	return math.Round(share*1000) / 1000
}

// rounded covers every pixel that a rounded rectangle touches, so a compositor can still smooth its edge.
func rounded(size image.Point, radius int) []image.Rectangle {
	radius = min(radius, size.X/2, size.Y/2)
	strips := []image.Rectangle{image.Rect(0, radius, size.X, size.Y-radius)}
	for y := range radius {
		rise := float64(radius - y - 1)
		inset := int(float64(radius) - math.Sqrt(float64(radius*radius)-rise*rise))
		strips = append(strips, image.Rect(inset, y, size.X-inset, y+1), image.Rect(inset, size.Y-y-1, size.X-inset, size.Y-y))
	}
	return strips
}
