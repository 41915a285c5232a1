// Package sound plays Skerry's chimes.
package sound

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Chime is the pitches of two notes, in hertz.
type Chime [2]float64

// The chimes. Asking rises in pitch, and Finished falls.
var (
	Asking   = Chime{659.3, 880}
	Finished = Chime{784, 587.3}
)

const (
	rate    = 22050 // samples a second
	noteGap = 0.12  // seconds from the start of one note to the next
	seconds = 0.6   // the length of a chime
)

// WAV returns the chime as a sound file.
func (c Chime) WAV() []byte {
	order := binary.LittleEndian
	var samples []byte
	for i := range int(seconds * rate) {
		level := c.levelAt(float64(i) / rate)
		samples = order.AppendUint16(samples, uint16(int16(level*6000)))
	}
	format := order.AppendUint16(nil, 1)        // uncompressed samples
	format = order.AppendUint16(format, 1)      // channels
	format = order.AppendUint32(format, rate)   // samples a second
	format = order.AppendUint32(format, 2*rate) // bytes a second
	format = order.AppendUint16(format, 2)      // bytes a sample
	format = order.AppendUint16(format, 16)     // bits a sample
	return chunk("RIFF", slices.Concat([]byte("WAVE"), chunk("fmt ", format), chunk("data", samples)))
}

// levelAt returns the sum of the chime's notes, so many seconds after its start.
func (c Chime) levelAt(elapsed float64) float64 {
	level := 0.0
	for n, pitch := range c {
		t := elapsed - float64(n)*noteGap
		if t <= 0 {
			continue
		}
		attack := min(t*200, 1)
		decay := math.Exp(-10 * t)
		level += math.Sin(2*math.Pi*pitch*t) * attack * decay
	}
	return level
}

// chunk returns a RIFF chunk: its name, its length and its data.
func chunk(name string, data []byte) []byte {
	header := binary.LittleEndian.AppendUint32([]byte(name), uint32(len(data)))
	return append(header, data...)
}
