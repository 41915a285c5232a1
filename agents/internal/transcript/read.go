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

// A Decoder turns a file's records into events. Its exported fields are kept from one part to the next.
type Decoder interface {
	// Note takes in one record. Its time is zero if it has none.
	Decode(record Record, at time.Time, part *adapter.TranscriptPart)
	// Close gives the part its facts and usage.
	Finish(part *adapter.TranscriptPart)
}

// ReadOn gives the next part of a file. Lines that are not JSON objects are skipped.
func ReadOn(path string, from adapter.Bookmark, decoder Decoder) (adapter.TranscriptPart, error) {
	_ = json.Unmarshal(from.Memory, decoder) // there is none at the start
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

// Skim gives a whole file as one part, with the few events that [adapter.TranscriptReader] asks for.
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

// buffers are used again, since most files and parts are smaller than they are.
type buffers struct {
	lines  *bufio.Reader
	parser fastjson.Parser
	events []core.Event
}

var spareBuffers = sync.Pool{New: func() any { return &buffers{lines: bufio.NewReaderSize(nil, bufferSize)} }}

// read gives the decoder each record from an offset on, and asks goOn after every line.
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
		} else if err != nil {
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

// decodeRecord dates the events of a record, and drops those of one without a time.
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
