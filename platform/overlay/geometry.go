package overlay

import (
	"image"
	"math"
)

// Frame returns the place of a window of this size. Its middle is at a share of the screen's width, and
// its top is a gap below the screen's top. The window always stays on the screen.
func Frame(screen image.Rectangle, share float64, size image.Point, gap int) image.Rectangle {
	left := screen.Min.X + int(math.Round(share*float64(screen.Dx()))) - size.X/2
	left = max(min(left, screen.Max.X-gap-size.X), screen.Min.X+gap)
	return image.Rectangle{Max: size}.Add(image.Pt(left, screen.Min.Y+gap))
}

// A Placement is a window's frame, and how the content sits in that frame.
type Placement struct {
	Frame image.Rectangle
	// Hugs says that the frame hangs from the screen's top edge, around the notch. Beside then says that
	// the content is beside the notch, and not below it.
	Hugs, Beside bool
	// Top is how far the content is below the frame's top.
	Top int
}

// Arrange is [Frame] for any screen. In the middle of a screen with a notch, it keeps the content clear of the notch.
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

// NotchBetween returns the notch, given the sizes of the menu bar to its left and right. Without a notch
// those sizes are zero.
func NotchBetween(screen image.Rectangle, left, right image.Point) image.Rectangle {
	if left.X == 0 || right.X == 0 {
		return image.Rectangle{}
	}
	return image.Rect(screen.Min.X+left.X, screen.Min.Y, screen.Max.X-right.X, screen.Min.Y+left.Y)
}

// Flip converts to and from AppKit's coordinates, which count upwards from the bottom of the primary screen.
func Flip(r image.Rectangle, primaryHeight int) image.Rectangle {
	return image.Rect(r.Min.X, primaryHeight-r.Max.Y, r.Max.X, primaryHeight-r.Min.Y)
}

// orPlaceholder returns screens, or a made-up screen while none is plugged in.
func orPlaceholder(screens []Screen) []Screen {
	if len(screens) == 0 {
		area := image.Rect(0, 0, 1024, 768)
		return []Screen{{Whole: area, Free: area}}
	}
	return screens
}

// Share is the inverse of [Frame]: it returns the share for a window whose middle is at x. A share
// near the centre snaps to the centre.
func Share(screen image.Rectangle, x int) float64 {
	const snap = 0.015
	share := min(max(float64(x-screen.Min.X)/float64(screen.Dx()), 0), 1)
	if math.Abs(share-0.5) < snap {
		return 0.5
	}
	return math.Round(share*1000) / 1000
}

// rounded returns strips that cover every pixel that a rounded rectangle touches, so that a compositor
// can still smooth the edge.
func rounded(size image.Point, radius int) []image.Rectangle {
	radius = min(radius, size.X/2, size.Y/2)
	strips := []image.Rectangle{image.Rect(0, radius, size.X, size.Y-radius)}
	for y := range radius {
		rise := float64(radius - y - 1)
		inset := int(float64(radius) - math.Sqrt(float64(radius*radius)-rise*rise))
		top := image.Rect(inset, y, size.X-inset, y+1)
		bottom := image.Rect(inset, size.Y-y-1, size.X-inset, size.Y-y)
		strips = append(strips, top, bottom)
	}
	return strips
}
