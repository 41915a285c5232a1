package transcript

import (
	"bytes"

	"skerry/agents/internal/payload"
	"skerry/platform/files"
)

const lastWindow = 4 << 10

// Last returns a file's last record, if that record fits in lastWindow.
func Last(path string) payload.Fields {
	file, size, err := files.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(size, lastWindow))
	n, _ := file.ReadAt(end, size-int64(len(end)))
	end = bytes.TrimSpace(end[:n])
	lastLine := end[bytes.LastIndexByte(end, '\n')+1:]
	record, _ := payload.Parse(lastLine)
	return record
}
