// Package qr draws and reads QR codes.
package qr

import (
	"image"
	"image/color"
	"strings"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
)

// Image gives the QR code of a text, with one pixel for each module and a quiet margin around it.
// Text that is too long for a code gives an empty image.
func Image(text string) *image.Gray {
	matrix, err := qrcode.NewQRCodeWriter().Encode(text, gozxing.BarcodeFormat_QR_CODE, 0, 0, nil)
	if err != nil {
		return &image.Gray{}
	}
	code := image.NewGray(matrix.Bounds())
	for y := range matrix.GetHeight() {
		for x := range matrix.GetWidth() {
			if !matrix.Get(x, y) {
				code.SetGray(x, y, color.Gray{Y: 0xff})
			}
		}
	}
	return code
}

// Text gives the QR code of a text for a terminal. It is black on white in any theme, with two rows to a line.
func Text(text string) string {
	code := Image(text)
	dark := func(x, y int) bool { return y < code.Rect.Dy() && code.GrayAt(x, y).Y == 0 }
	var out strings.Builder
	for y := 0; y < code.Rect.Dy(); y += 2 {
		out.WriteString("\x1b[30;107m")
		for x := range code.Rect.Dx() {
			out.WriteRune(halfBlocks(dark(x, y), dark(x, y+1)))
		}
		out.WriteString("\x1b[m\n")
	}
	return out.String()
}

func halfBlocks(upper, lower bool) rune {
	switch {
	case upper && lower:
		return '█'
	case upper:
		return '▀'
	case lower:
		return '▄'
	}
	return ' '
}
