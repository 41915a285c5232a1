package qr

import (
	"errors"
	"image"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
	"github.com/makiuchi-d/gozxing/qrcode/decoder"
	"github.com/makiuchi-d/gozxing/qrcode/detector"
)

// The widths that a code can have, in modules.
const (
	leastWidth = 21
	mostWidth  = 177
	widthStep  = 4
)

var (
	tryHard   = map[gozxing.DecodeHintType]any{gozxing.DecodeHintType_TRY_HARDER: true}
	errNoCode = errors.New("no QR code can be read")
)

// Read gives the text of the code in a photo or a screenshot.
//
// The decoder can take a part of the data for one of the code's marks. Which part it meets first depends on the side
// that it reads from, so the picture is tried from all four.
func Read(picture image.Image) (string, error) {
	bitmap, err := gozxing.NewBinaryBitmapFromImage(picture)
	if err != nil {
		return "", err
	}
	for range 4 {
		if found, err := qrcode.NewQRCodeReader().Decode(bitmap, tryHard); err == nil {
			return found.GetText(), nil
		}
		if text, err := readByCorners(bitmap); err == nil {
			return text, nil
		}
		bitmap, err = bitmap.RotateCounterClockwise()
		if err != nil {
			return "", err
		}
	}
	return "", errNoCode
}

// readByCorners finds the code by its three large corner marks alone, and tries every width.
// The small fourth mark corrects for a slant, but is lost in a blurred picture.
func readByCorners(bitmap *gozxing.BinaryBitmap) (string, error) {
	pixels, err := bitmap.GetBlackMatrix()
	if err != nil {
		return "", err
	}
	marks, missing := detector.NewFinderPatternFinder(pixels, nil).Find(tryHard)
	if missing != nil {
		return "", missing
	}
	for width := leastWidth; width <= mostWidth; width += widthStep {
		grid := detector.Detector_createTransform(marks.GetTopLeft(), marks.GetTopRight(), marks.GetBottomLeft(), nil, width)
		modules, err := detector.Detector_sampleGrid(pixels, grid, width)
		if err != nil {
			continue
		}
		if found, err := decoder.NewDecoder().Decode(modules, nil); err == nil {
			return found.GetText(), nil
		}
	}
	return "", errNoCode
}
