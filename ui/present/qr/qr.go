// Package qr draws and reads QR codes.
package qr

import (
	"image"
	"image/color"
	"strings"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
)

// Image gives a code with a pixel for each module, and its quiet margin. Text that is too long for one gives an empty image.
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

// Text gives one for a terminal, black on white in any theme, with two rows to a line.
func Text(text string) string {
	code := Image(text)
	dark := func(x, y int) int {
		if y < code.Rect.Dy() && code.GrayAt(x, y).Y == 0 {
			return 1
		}
		return 0
	}
	var out strings.Builder
	for y := 0; y < code.Rect.Dy(); y += 2 {
		out.WriteString("\x1b[30;107m")
		for x := range code.Rect.Dx() {
			out.WriteRune([]rune(" ▀▄█")[dark(x, y)+2*dark(x, y+1)])
		}
		out.WriteString("\x1b[m\n")
	}
	return out.String()
}
