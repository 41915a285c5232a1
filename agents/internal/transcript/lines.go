package transcript

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
)

// A line that does not fit the buffer, or is dense, goes through a [shortener].
const bufferSize = 256 << 10

// nextLine gives a line and its length in the file. It gives io.EOF for one that is still being written.
func nextLine(r *bufio.Reader) (line []byte, length int64, err error) {
	var long *shortener
	for {
		line, err = r.ReadSlice('\n')
		length += int64(len(line))
		full := errors.Is(err, bufio.ErrBufferFull)
		if long == nil && (full || isDense(line)) {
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
