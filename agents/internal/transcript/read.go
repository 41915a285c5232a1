package transcript

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/valyala/fastjson"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
)

// A part ends after this many events or bytes.
const (
	maxPartEvents = 200
	maxPartBytes  = 512 << 10
)

// A Decoder turns a transcript's records into events. Its exported fields are stored in the bookmark as JSON, so they
// last from one part to the next and must keep their names.
type Decoder interface {
	// Decode adds the events of one record to part. The time is zero if the record has no timestamp.
	Decode(record Record, at time.Time, part *adapter.TranscriptPart)
	// Finish gives the part its facts and usage.
	Finish(part *adapter.TranscriptPart)
}

// ReadOn returns the next part of a file. Lines that are not JSON objects are skipped.
func ReadOn(path string, from adapter.Bookmark, decoder Decoder) (adapter.TranscriptPart, error) {
	_ = json.Unmarshal(from.Memory, decoder) // the memory is empty at the start of a file
	end := from.Offset + maxPartBytes
	if from.Until > from.Offset {
		end = min(end, from.Until)
	}
	part, err := read(path, from.Offset, decoder, func(part *adapter.TranscriptPart) bool {
		return len(part.Events) < maxPartEvents && part.Next.Offset < end
	})
	if err != nil {
		return adapter.TranscriptPart{}, err
	}
	decoder.Finish(&part)
	part.Next.Memory, err = json.Marshal(decoder)
	return part, err
}

// Skim returns a whole file as one part, with the few events that [adapter.TranscriptReader] asks for.
func Skim(path string, decoder Decoder) (adapter.TranscriptPart, error) {
	var kept summary
	part, err := read(path, 0, decoder, func(part *adapter.TranscriptPart) bool {
		for i := range part.Events {
			kept.note(&part.Events[i])
		}
		part.Events = part.Events[:0]
		return true
	})
	if err != nil {
		return adapter.TranscriptPart{}, err
	}
	part.Events = kept.events()
	decoder.Finish(&part)
	return part, nil
}

// buffers holds the memory for reading. It is pooled, since it is larger than most files and parts.
type buffers struct {
	lines  *bufio.Reader
	parser fastjson.Parser
	events []core.Event
}

var spareBuffers = sync.Pool{New: func() any { return &buffers{lines: bufio.NewReaderSize(nil, bufferSize)} }}

// read passes each record from offset onwards to the decoder. It stops when goOn, which is called after every line,
// returns false.
func read(
	path string,
	offset int64,
	decoder Decoder,
	goOn func(*adapter.TranscriptPart) bool,
) (adapter.TranscriptPart, error) {
	file, size, err := files.Open(path)
	if err != nil {
		return adapter.TranscriptPart{}, err
	}
	defer file.Close()
	own := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(own)
	own.lines.Reset(io.NewSectionReader(file, offset, size-offset))
	part := adapter.TranscriptPart{Next: adapter.Bookmark{Offset: offset}, Events: own.events[:0]}
	for {
		line, length, err := nextLine(own.lines)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return adapter.TranscriptPart{}, err
		}
		if record, found := recordIn(line, &own.parser); found {
			decodeRecord(record, decoder, &part)
		}
		part.Next.Offset += length
		if !goOn(&part) {
			part.More = part.Next.Offset < size
			break
		}
	}
	own.events = part.Events
	part.Events = append([]core.Event(nil), own.events...)
	clear(own.events)
	return part, nil
}

// decodeRecord decodes a record and dates its events. The events of a record without a timestamp are dropped.
func decodeRecord(record Record, decoder Decoder, part *adapter.TranscriptPart) {
	at, _ := time.Parse(time.RFC3339Nano, record.Text("timestamp"))
	first := len(part.Events)
	decoder.Decode(record, at, part)
	if at.IsZero() {
		part.Events = part.Events[:first]
	}
	for i := first; i < len(part.Events); i++ {
		part.Events[i].At = at
	}
}
