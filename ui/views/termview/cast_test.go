package termview

import (
	"testing"
	"time"

	"skerry/platform/screen"
)

func FuzzRecording(f *testing.F) {
	f.Add([]byte(`[1, "r", "20x5"]`), []byte("a\x1b[2;4r\x1b[?1049h\x1b[38;2;1;2;3m針\x1b]0;b\x07\x1b[5@\x1b[2L\r\n"))
	f.Fuzz(func(t *testing.T, events, output []byte) {
		c, err := parseCast(append([]byte(`{"version": 2, "width": 40, "height": 10}`+"\n"), events...))
		if err != nil {
			t.Fatal(err)
		}
		if length := c.length(); !(length >= 0 && length <= longestPause*float64(len(c.events))) {
			t.Errorf("it lasts %v", length)
		}
		wanted := make(chan float64, 1)
		wanted <- c.length()
		close(wanted)
		c.play(wanted, func(s *screen.Screen, _ time.Time) { s.Feed(output) })
	})
}
