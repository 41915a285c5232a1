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

// A Placement is a window's frame, and how its content sits in that.
type Placement struct {
	Frame image.Rectangle
	// Hugs says that it hangs from the screen's edge, around the notch. Its content is then Beside that, or else Top below the edge.
	Hugs, Beside bool
	Top          int
}

// Arrange is [Frame] for any screen. In the middle of one with a notch, no content is behind that.
func Arrange(s Screen, share float64, size image.Point, gap int) Placement {
	if s.Notch.Empty() || share != 0.5 {
		return Placement{Frame: Frame(s.Free, share, size, gap)}
	}
	notch := s.Notch
	if size.X <= 2*notch.Dy() {
		height := max(notch.Dy(), size.Y)
		return Placement{
			Frame:  image.Rect(notch.Min.X-size.X, notch.Min.Y, notch.Max.X+size.X, notch.Min.Y+height),
			Hugs:   true,
			Beside: true,
			Top:    (height - size.Y) / 2,
		}
	}
	side := (max(size.X-notch.Dx(), notch.Dy()) + 1) / 2
	return Placement{
		Frame: image.Rect(notch.Min.X-side, notch.Min.Y, notch.Max.X+side, notch.Max.Y+size.Y),
		Hugs:  true,
		Top:   notch.Dy(),
	}
}

// Between gives the notch, from the sizes of the menu bar at its left and right. Without one those are zero.
func Between(screen image.Rectangle, left, right image.Point) image.Rectangle {
	if left.X == 0 || right.X == 0 {
		return image.Rectangle{}
	}
	return image.Rect(screen.Min.X+left.X, screen.Min.Y, screen.Max.X-right.X, screen.Min.Y+left.Y)
}

// Flip converts to and from AppKit's places, which count upwards from the foot of the primary screen.
func Flip(r image.Rectangle, primaryHeight int) image.Rectangle {
	return image.Rect(r.Min.X, primaryHeight-r.Max.Y, r.Max.X, primaryHeight-r.Min.Y)
}

// orPlaceholder makes up a screen for while there is none.
func orPlaceholder(screens []Screen) []Screen {
	if len(screens) == 0 {
		area := image.Rect(0, 0, 1024, 768)
		return []Screen{{Whole: area, Free: area}}
	}
	return screens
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
		strips = append(
			strips,
			image.Rect(inset, y, size.X-inset, y+1),
			image.Rect(inset, size.Y-y-1, size.X-inset, size.Y-y),
		)
	}
	return strips
}
