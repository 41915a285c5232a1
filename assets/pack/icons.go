package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"

	"golang.org/x/image/draw"
)

// icon returns the app's icon as a PNG file, the way a desktop shows it: with round corners and a margin.
func icon(source image.Image, size int) []byte {
	const marginShare, radiusShare = 0.06, 0.2
	margin := int(math.Round(marginShare * float64(size)))
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	draw.CatmullRom.Scale(picture, picture.Rect.Inset(margin), source, source.Bounds(), draw.Src, nil)

	radius := radiusShare * float64(size)
	halfStraightEdge := float64(size/2-margin) - radius
	// intoCorner returns how far the middle of row or column n lies beyond the straight part of an edge.
	intoCorner := func(n int) float64 {
		fromCentre := math.Abs(float64(n) + 0.5 - float64(size)/2)
		return max(fromCentre-halfStraightEdge, 0)
	}
	for y := range size {
		for x := range size {
			distance := math.Hypot(intoCorner(x), intoCorner(y))
			coverage := min(max(radius+0.5-distance, 0), 1)
			alpha := &picture.Pix[picture.PixOffset(x, y)+3]
			*alpha = uint8(float64(*alpha) * coverage)
		}
	}
	var file bytes.Buffer
	check(png.Encode(&file, picture))
	return file.Bytes()
}

// icons writes a PNG file of each size, and an ICO file for Windows with the sizes up to 256.
func icons() {
	original := must(os.ReadFile("assets/icon.png"))
	source := must(png.Decode(bytes.NewReader(original)))
	icoSizes := []int{16, 32, 48, 128, 256}

	// An ICO file has a header, then an index entry for each picture, and then the pictures.
	const headerSize, entrySize = 6, 16
	index := []byte{0, 0, 1, 0, byte(len(icoSizes)), 0}
	var pictures []byte
	for _, size := range append(icoSizes, 512) {
		file := icon(source, size)
		write(fmt.Sprintf("bin/icons/%d.png", size), file)
		if size <= 256 {
			offset := headerSize + entrySize*len(icoSizes) + len(pictures)
			index = append(index, byte(size), byte(size), 0, 0, 1, 0, 32, 0) // no palette, one plane, 32 bits a pixel
			index = binary.LittleEndian.AppendUint32(index, uint32(len(file)))
			index = binary.LittleEndian.AppendUint32(index, uint32(offset))
			pictures = append(pictures, file...)
		}
	}
	write("bin/icons/skerry.ico", append(index, pictures...))
}
