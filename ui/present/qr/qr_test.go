package qr_test

import (
	"fmt"
	"image"
	"testing"

	"golang.org/x/image/draw"

	"skerry/test/soak"
	"skerry/ui/present/qr"
)

// The decoder alone fails on about one in ten of these.
func TestAnyLinkIsReadFromABlurredPictureOfAnySize(t *testing.T) {
	const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	for round := range soak.Rounds(40, 5000) {
		random := soak.Random(round)
		link := fmt.Sprintf("http://127.0.0.1:%d/#pair=", 1024+random.IntN(60000))
		for n := range 20 {
			if n > 0 && n%4 == 0 {
				link += "-"
			}
			link += string(alphabet[random.IntN(len(alphabet))])
		}
		size := 200 + random.IntN(100)
		code := qr.Image(link)
		picture := image.NewRGBA(image.Rect(0, 0, 330, 330))
		draw.BiLinear.Scale(picture, image.Rect(10, 20, 10+size, 20+size), code, code.Rect, draw.Src, nil)
		if text, err := qr.Read(picture); text != link {
			t.Errorf("round %d: %s at %d pixels gives %q, %v", round, link, size, text, err)
		}
	}
}

func TestAPictureWithoutACodeGivesAnError(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 200, 200))
	random := soak.Random(0)
	for n := range noise.Pix {
		noise.Pix[n] = byte(random.Uint32())
	}
	if text, err := qr.Read(noise); err == nil {
		t.Errorf("noise reads as %q", text)
	}
}
