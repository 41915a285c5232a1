package termview

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"skerry/core"
	"skerry/platform/screen"
)

const (
	// A pause is played as no longer than this, in seconds.
	longestPause = 2.0
	maxCast      = 64 << 20
)

// A cast is a recording that has been read.
type cast struct {
	size    core.Size
	started time.Time
	events  []castEvent
}

type castEvent struct {
	at, played float64 // seconds, as it happened and as it is played
	output     []byte
	size       core.Size
}

func fetchCast(ctx context.Context, client core.Client, session, name string) (*cast, error) {
	var data []byte
	for {
		part, err := core.Ask(ctx, client, core.RecordingPart{Session: session, Name: name, Offset: int64(len(data))})
		if err != nil {
			return nil, err
		}
		data = append(data, part...)
		if len(part) == 0 || len(data) > maxCast {
			return parseCast(data)
		}
	}
}

// parseCast passes over broken lines, such as the last of one that is still being written.
func parseCast(data []byte) (*cast, error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var header struct {
		Version, Width, Height int
		Timestamp              int64
	}
	if json.Unmarshal(first, &header) != nil || header.Version != 2 {
		return nil, core.NewMessage("replay.unreadable")
	}
	c := &cast{
		size:    core.Size{Columns: header.Width, Rows: header.Height}.Bounded(),
		started: time.Unix(header.Timestamp, 0),
	}
	var last castEvent
	for line := range bytes.Lines(rest) {
		var e castEvent
		var kind, text string
		if json.Unmarshal(line, &[]any{&e.at, &kind, &text}) != nil {
			continue
		}
		if kind == "o" {
			e.output = []byte(text)
		} else if _, err := fmt.Sscanf(text, "%dx%d", &e.size.Columns, &e.size.Rows); kind != "r" || err != nil {
			continue
		}
		e.played = last.played + min(max(e.at-last.at, 0), longestPause)
		c.events = append(c.events, e)
		last = e
	}
	return c, nil
}

func (c *cast) length() float64 {
	if len(c.events) == 0 {
		return 0
	}
	return c.events[len(c.events)-1].played
}

// play brings a screen to each time that is wanted, until that channel closes. Going back means starting again.
func (c *cast) play(wanted <-chan float64, show func(s *screen.Screen, at time.Time)) {
	var s *screen.Screen
	next := 0
	for target := range wanted {
		if s == nil || next > 0 && c.events[next-1].played > target {
			s = newScreen(c.size)
			next = 0
			s.Close() // nobody is there to be answered
		}
		for ; next < len(c.events) && c.events[next].played <= target && len(wanted) == 0; next++ {
			if e := c.events[next]; e.output != nil {
				s.Feed(e.output)
			} else {
				s.Resize(e.size.Bounded().Columns, e.size.Bounded().Rows)
			}
		}
		at := c.started
		if next > 0 {
			at = at.Add(time.Duration(c.events[next-1].at * float64(time.Second)))
		}
		show(s, at)
	}
}
