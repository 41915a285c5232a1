package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"
)

const (
	bufferSize = 256 << 10
	// In a line that does not fit the buffer, each string is cut at maxString. One still over maxLine is skipped.
	maxString = 64 << 10
	maxLine   = 2 << 20
)

// nextLine gives a line and its length in the file. It gives io.EOF for one that is still being written.
func nextLine(r *bufio.Reader) (line []byte, length int64, err error) {
	var long *shortener
	for {
		line, err = r.ReadSlice('\n')
		length += int64(len(line))
		full := errors.Is(err, bufio.ErrBufferFull)
		if full && long == nil {
			long = &shortener{}
		}
		if long != nil {
			long.write(line)
			line = long.kept
		}
		switch {
		case full:
		case errors.Is(err, io.EOF) && json.Valid(line): // it lacks only its newline
			return line, length, nil
		default:
			return line, length, err
		}
	}
}

// A shortener copies JSON, less the ends of its long strings.
type shortener struct {
	kept              []byte
	inString, escaped bool
	digits            int // that are still to come of a \u escape
	length            int // of the present string
	cut               bool
}

func (s *shortener) write(chunk []byte) {
	for i := 0; i < len(chunk); i++ {
		if s.cut && !s.escaped {
			i += plainLength(chunk[i:])
			if i == len(chunk) {
				return
			}
		}
		b := chunk[i]
		between := !s.escaped && s.digits == 0
		switch {
		case !s.inString:
			s.inString, s.length = b == '"', 0
		case s.escaped:
			if s.escaped = false; b == 'u' {
				s.digits = 4
			}
		case b == '"':
			s.inString, s.cut, s.digits = false, false, 0
		default:
			s.escaped, s.digits = b == '\\', max(s.digits-1, 0)
		}
		if s.length++; s.inString && !s.cut && s.length > maxString && between && utf8.RuneStart(b) {
			s.cut = true
			s.keep([]byte("…")...)
		}
		if !s.cut {
			s.keep(b)
		}
	}
}

// plainLength counts the bytes before the first that could end a string or begin an escape.
func plainLength(text []byte) int {
	if at := bytes.IndexAny(text, `"\`); at >= 0 {
		return at
	}
	return len(text)
}

func (s *shortener) keep(text ...byte) {
	if len(s.kept) < maxLine {
		s.kept = append(s.kept, text...)
	}
}
