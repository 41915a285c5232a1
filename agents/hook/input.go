package hook

import (
	"io"

	"skerry/core/adapter/hookwire"
)

// firstObject reads to the end of the first JSON object and no further, since
// some agents leave the input open. It finds that end by counting braces;
// whether the text is JSON is for the core to say.
func firstObject(input io.Reader) ([]byte, hookwire.Fault) {
	var scan scanner
	data := make([]byte, 0, 4<<10)
	for {
		if len(data) == cap(data) {
			// The buffer grows in few large steps, because copying is slow and untouched memory costs nothing.
			size := min(32*len(data), hookwire.MaxPayload+1)
			data = append(make([]byte, 0, size), data...)
		}
		start := len(data)
		n, err := input.Read(data[start:cap(data)])
		data = data[:start+n]
		end := scan.endIn(data[start:])
		if end >= 0 && start+end <= hookwire.MaxPayload {
			return data[:start+end], ""
		}
		if len(data) > hookwire.MaxPayload {
			// The rest of the object is read and dropped, so that the agent can finish writing.
			for end < 0 && err == nil {
				n, err = input.Read(data)
				end = scan.endIn(data[:n])
			}
			return nil, hookwire.TooLarge
		}
		if err != nil {
			return nil, hookwire.Incomplete
		}
	}
}

// A scanner finds the end of a JSON object that arrives in chunks.
type scanner struct {
	depth             int
	inString, escaped bool
}

// endIn returns the offset just past the object's closing brace, or -1 if it is not in chunk.
func (s *scanner) endIn(chunk []byte) int {
	for i, b := range chunk {
		switch {
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.escaped = b == '\\'
			s.inString = b != '"'
		case b == '"':
			s.inString = true
		case b == '{':
			s.depth++
		case b == '}':
			s.depth--
			if s.depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}
