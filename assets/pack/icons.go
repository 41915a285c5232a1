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

// icon gives the app's, as a desktop shows it: with round corners and a margin.
func icon(source image.Image, size int) []byte {
	const margin, radius = 0.06, 0.2
	inset := int(math.Round(margin * float64(size)))
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	draw.CatmullRom.Scale(picture, picture.Rect.Inset(inset), source, source.Bounds(), draw.Src, nil)
	round := radius * float64(size)
	past := func(n int) float64 {
		return max(math.Abs(float64(n)+0.5-float64(size)/2)-(float64(size/2-inset)-round), 0)
	}
	for y := range size {
		for x := range size {
			alpha := &picture.Pix[picture.PixOffset(x, y)+3]
			*alpha = uint8(float64(*alpha) * min(max(round+0.5-math.Hypot(past(x), past(y)), 0), 1))
		}
	}
	var file bytes.Buffer
	check(0, png.Encode(&file, picture))
	return file.Bytes()
}

// icons writes a PNG file of each size, and Windows's file of those up to 256.
func icons() {
	source := check(png.Decode(bytes.NewReader(check(os.ReadFile("assets/icon.png")))))
	order := binary.LittleEndian
	sizes := []int{16, 32, 48, 128, 256}
	index := []byte{0, 0, 1, 0, byte(len(sizes)), 0}
	pictures := []byte{}
	for _, size := range append(sizes, 512) {
		file := icon(source, size)
		write(fmt.Sprintf("bin/icons/%d.png", size), file)
		if size <= 256 {
			index = append(index, byte(size), byte(size), 0, 0, 1, 0, 32, 0)
			index = order.AppendUint32(order.AppendUint32(index, uint32(len(file))), uint32(6+16*len(sizes)+len(pictures)))
			pictures = append(pictures, file...)
		}
	}
	write("bin/icons/skerry.ico", append(index, pictures...))
}
