package transcript

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
)

// bufferSize is the longest line that is read as it is. A longer or dense line goes through a [shortener].
const bufferSize = 256 << 10

// nextLine returns a line and its length in the file. It returns io.EOF for a line that is still being written.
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
		if full {
			continue
		}
		if errors.Is(err, io.EOF) && json.Valid(line) {
			err = nil // the line is complete but for its newline
		}
		return line, length, err
	}
}
