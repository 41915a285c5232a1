// Package capture takes pictures from the desktop: from its clipboard, and of its windows.
package capture

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"

	"skerry/platform/desk"
)

const maxClipboard = 64 << 20

// ErrNoImage means that the clipboard holds no image, or that its owner did not hand it over.
var ErrNoImage = errors.New("no image on the clipboard")

// ErrNoPicture means that a window has gone, or that the system does not let it be captured.
var ErrNoPicture = errors.New("the window cannot be captured")

// A Window is another program's window that is on screen.
type Window struct {
	ID    uintptr
	Title string
}

// Windows lists the windows that can be captured, frontmost first.
func Windows() (windows []Window) {
	for w := range desk.Windows() {
		if w.Shown && w.PID != os.Getpid() {
			windows = append(windows, Window{ID: w.ID, Title: desk.Title(w)})
		}
	}
	return windows
}

// FromPixels makes a PNG file from rows of pixels, each of which is a blue, a green, a red and an unused byte.
func FromPixels(pixels []byte, size image.Point) ([]byte, error) {
	picture := image.NewRGBA(image.Rectangle{Max: size})
	if len(pixels) != len(picture.Pix) {
		return nil, ErrNoPicture
	}
	for i := 0; i < len(pixels); i += 4 {
		copy(picture.Pix[i:], []byte{pixels[i+2], pixels[i+1], pixels[i], 0xff})
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}
