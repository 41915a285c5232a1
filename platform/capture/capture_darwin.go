package capture

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"skerry/platform/cocoa"
	"skerry/platform/process"
)

// mayCapture asks the user for the Screen Recording permission, the first time.
var mayCapture = cocoa.Function[func() bool]("CGRequestScreenCaptureAccess")

// Picture returns a window as a PNG file, without anything that covers the window.
func (w Window) Picture() ([]byte, error) {
	if !mayCapture()() {
		return nil, ErrNoPicture
	}
	folder, err := os.MkdirTemp("", "skerry-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "window.png")
	id := strconv.Itoa(int(w.ID))
	command := process.Command(context.Background(), "/usr/sbin/screencapture", "-x", "-o", "-l", id, path)
	if command.Run() != nil {
		return nil, ErrNoPicture
	}
	return os.ReadFile(path)
}

// Clipboard returns the image on the clipboard, as a PNG file.
func Clipboard() (picture []byte, err error) {
	const pngFile = uint(4)
	cocoa.Pool(func() {
		board := cocoa.Class("NSPasteboard").Send("generalPasteboard")
		data := board.Send("dataForType:", cocoa.String("public.png"))
		tiff := board.Send("dataForType:", cocoa.String("public.tiff"))
		if data == 0 && tiff != 0 {
			bitmap := cocoa.Class("NSBitmapImageRep").Send("imageRepWithData:", tiff)
			noProperties := cocoa.Class("NSDictionary").Send("dictionary")
			data = bitmap.Send("representationUsingType:properties:", pngFile, noProperties)
		}
		picture = data.Bytes()
	})
	if len(picture) == 0 || len(picture) > maxClipboard {
		return nil, ErrNoImage
	}
	return picture, nil
}
