package transcript

import (
	"bytes"
	"unicode/utf8"
)

const (
	maxString = 64 << 10
	// maxValues limits the values in a list, including nested ones. A parsed value takes far more memory than its text.
	maxValues = 10_000
	// maxLine is the length at which a line is skipped even after shortening.
	maxLine = 2 << 20
)

// A shortener copies JSON, and leaves out the ends of long strings and lists.
type shortener struct {
	kept []byte

	inString, escaped bool
	digits            int  // how many digits of a \u escape are still to come
	length            int  // the length of the current string
	stringCut         bool // the rest of the current string is being left out

	commas int
	open   []container
	// cutDepth is the depth of the list whose end is being left out, or 0.
	cutDepth int
}

// isDense reports whether a line may have more than maxValues values.
func isDense(line []byte) bool {
	return len(line) > 2*maxValues && bytes.Count(line, []byte(",")) > maxValues
}

type container struct {
	isList       bool
	commasBefore int
}

func (s *shortener) write(chunk []byte) {
	for len(chunk) > 0 && len(s.kept) < maxLine && len(s.open) < maxValues {
		if s.stringCut && !s.escaped {
			next := bytes.IndexAny(chunk, `"\`)
			if next < 0 {
				return
			}
			chunk = chunk[next:]
		}
		if s.inString {
			s.readInString(chunk[0])
		} else {
			s.readOutside(chunk[0])
		}
		if !s.stringCut && s.cutDepth == 0 {
			s.kept = append(s.kept, chunk[0])
		}
		chunk = chunk[1:]
	}
}

func (s *shortener) readInString(b byte) {
	betweenLetters := !s.escaped && s.digits == 0 && utf8.RuneStart(b)
	switch {
	case s.escaped:
		s.escaped = false
		if b == 'u' {
			s.digits = 4
		}
	case b == '"':
		s.inString = false
		s.stringCut = false
		return
	default:
		s.escaped = b == '\\'
		s.digits = max(s.digits-1, 0)
	}
	s.length++
	if s.length >= maxString && betweenLetters && !s.stringCut && s.cutDepth == 0 {
		s.stringCut = true
		s.kept = append(s.kept, "…"...)
	}
}

func (s *shortener) readOutside(b byte) {
	depth := len(s.open)
	switch {
	case b == '"':
		s.inString = true
		s.length = 0
		s.digits = 0
	case b == '[' || b == '{':
		s.open = append(s.open, container{isList: b == '[', commasBefore: s.commas})
	case depth == 0:
	case b == ']' || b == '}':
		s.open = s.open[:depth-1]
		if depth == s.cutDepth {
			s.cutDepth = 0
		}
	case b == ',' && s.cutDepth == 0:
		s.commas++
		if inner := s.open[depth-1]; inner.isList && s.commas-inner.commasBefore >= maxValues {
			s.cutDepth = depth
		}
	}
}
