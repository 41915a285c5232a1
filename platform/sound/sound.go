// Package sound plays Skerry's chimes.
package sound

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Chime is its notes, in hertz.
type Chime [2]float64

// The chimes. A question rises, and an end falls.
var (
	Asking   = Chime{659.3, 880}
	Finished = Chime{784, 587.3}
)

const (
	rate             = 22050
	noteGap, seconds = 0.12, 0.6
)

// WAV gives it as a sound file.
func (c Chime) WAV() []byte {
	order := binary.LittleEndian
	var samples []byte
	for i := range int(seconds * rate) {
		level := 0.0
		for n, pitch := range c {
			if t := float64(i)/rate - float64(n)*noteGap; t > 0 {
				level += math.Sin(2*math.Pi*pitch*t) * min(t*200, 1) * math.Exp(-10*t)
			}
		}
		samples = order.AppendUint16(samples, uint16(int16(level*6000)))
	}
	chunk := func(name string, data []byte) []byte {
		return append(order.AppendUint32([]byte(name), uint32(len(data))), data...)
	}
	// Plain samples, one channel, the rate in samples and in bytes, and 16 bits for each.
	format := slices.Concat(
		[]byte{1, 0, 1, 0},
		order.AppendUint32(nil, rate),
		order.AppendUint32(nil, 2*rate),
		[]byte{2, 0, 16, 0},
	)
	return chunk("RIFF", slices.Concat([]byte("WAVE"), chunk("fmt ", format), chunk("data", samples)))
}
