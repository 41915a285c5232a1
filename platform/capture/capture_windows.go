package capture

import (
	"image"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

// Picture returns a window as a PNG file. The window draws itself, so nothing that covers it gets into the picture.
func (w Window) Picture() ([]byte, error) {
	const fullContent = 2
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	size := win32.Bounds(w.ID).Size()
	screen := win32.User.Call("GetDC", 0)
	defer win32.User.Call("ReleaseDC", 0, screen)
	canvas := win32.GDI.Call("CreateCompatibleDC", screen)
	bitmap := win32.GDI.Call("CreateCompatibleBitmap", screen, uintptr(size.X), uintptr(size.Y))
	defer win32.GDI.Call("DeleteObject", bitmap)
	defer win32.GDI.Call("DeleteDC", canvas)
	before := win32.GDI.Call("SelectObject", canvas, bitmap)
	drawn := win32.User.Call("PrintWindow", w.ID, canvas, fullContent) != 0
	win32.GDI.Call("SelectObject", canvas, before)
	if !drawn {
		return nil, ErrNoPicture
	}
	return encode(bitmap)
}

// encode returns a GDI bitmap as a PNG file.
func encode(bitmap uintptr) ([]byte, error) {
	var shape struct {
		kind, width, height, stride int32
		planes, depth               uint16
		bits                        uintptr
	}
	win32.GDI.Call("GetObjectW", bitmap, unsafe.Sizeof(shape), uintptr(unsafe.Pointer(&shape)))
	pixels := make([]byte, 4*int(shape.width)*int(shape.height))
	// A BITMAPINFO for one plane of 32 bits, with its top row first.
	header := [11]int32{40, shape.width, -shape.height, 32<<16 | 1}
	screen := win32.User.Call("GetDC", 0)
	defer win32.User.Call("ReleaseDC", 0, screen)
	if len(pixels) == 0 {
		return nil, ErrNoPicture
	}
	rows := win32.GDI.Call("GetDIBits", screen, bitmap, 0, uintptr(shape.height),
		uintptr(unsafe.Pointer(&pixels[0])), uintptr(unsafe.Pointer(&header)), 0)
	if rows == 0 {
		return nil, ErrNoPicture
	}
	return FromPixels(pixels, image.Pt(int(shape.width), int(shape.height)))
}

// Clipboard returns the image on the clipboard, as a PNG file.
func Clipboard() ([]byte, error) {
	const bitmapFormat = 2
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if win32.User.Call("OpenClipboard", 0) == 0 {
		return nil, ErrNoImage
	}
	defer win32.User.Call("CloseClipboard")
	pngFormat := win32.User.Call("RegisterClipboardFormatW", uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("PNG"))))
	if memory := win32.User.Call("GetClipboardData", pngFormat); memory != 0 {
		defer win32.Kernel.Call("GlobalUnlock", memory)
		address := win32.Kernel.Call("GlobalLock", memory)
		size := win32.Kernel.Call("GlobalSize", memory)
		if address != 0 && size <= maxClipboard {
			return win32.Copy(address, size), nil
		}
	}
	if bitmap := win32.User.Call("GetClipboardData", bitmapFormat); bitmap != 0 {
		return encode(bitmap)
	}
	return nil, ErrNoImage
}
