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

// A chapter ends after this many events or bytes.
const (
	chapterEvents = 200
	chapterBytes  = 512 << 10
)

// A Scribe turns a file's records into events. Its exported fields are kept from one chapter to the next.
type Scribe interface {
	// Note takes in one record. Its time is zero if it has none.
	Note(record Record, at time.Time, chapter *adapter.TranscriptPart)
	// Close gives the chapter its facts and usage.
	Close(chapter *adapter.TranscriptPart)
}

// ReadOn gives the next chapter of a file. Lines that are not JSON objects are skipped.
func ReadOn(path string, from adapter.Bookmark, scribe Scribe) (adapter.TranscriptPart, error) {
	_ = json.Unmarshal(from.Memory, scribe) // there is none at the start
	end := from.Offset + chapterBytes
	if from.Until > from.Offset {
		end = min(end, from.Until)
	}
	chapter, err := read(path, from.Offset, scribe, func(chapter *adapter.TranscriptPart) bool {
		return len(chapter.Events) < chapterEvents && chapter.Next.Offset < end
	})
	if err != nil {
		return adapter.TranscriptPart{}, err
	}
	scribe.Close(&chapter)
	chapter.Next.Memory, err = json.Marshal(scribe)
	return chapter, err
}

// Skim gives a whole file as one chapter, with the few events that [adapter.TranscriptReader] asks for.
func Skim(path string, scribe Scribe) (adapter.TranscriptPart, error) {
	var kept landmarks
	chapter, err := read(path, 0, scribe, func(chapter *adapter.TranscriptPart) bool {
		for i := range chapter.Events {
			kept.note(&chapter.Events[i])
		}
		chapter.Events = chapter.Events[:0]
		return true
	})
	if err != nil {
		return adapter.TranscriptPart{}, err
	}
	chapter.Events = kept.events()
	scribe.Close(&chapter)
	return chapter, nil
}

// buffers are used again, since most files and chapters are smaller than they are.
type buffers struct {
	lines  *bufio.Reader
	parser fastjson.Parser
	events []core.Event
}

var spareBuffers = sync.Pool{New: func() any { return &buffers{lines: bufio.NewReaderSize(nil, bufferSize)} }}

// read gives the scribe each record from an offset on, and asks goOn after every line.
func read(
	path string,
	offset int64,
	scribe Scribe,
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
	chapter := adapter.TranscriptPart{Next: adapter.Bookmark{Offset: offset}, Events: own.events[:0]}
	for {
		line, length, err := nextLine(own.lines)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return adapter.TranscriptPart{}, err
		}
		if record, found := recordIn(line, &own.parser); found {
			note(record, scribe, &chapter)
		}
		chapter.Next.Offset += length
		if !goOn(&chapter) {
			chapter.More = chapter.Next.Offset < size
			break
		}
	}
	own.events = chapter.Events
	chapter.Events = append([]core.Event(nil), own.events...)
	clear(own.events)
	return chapter, nil
}

// note dates the events of a record, and drops those of one without a time.
func note(record Record, scribe Scribe, chapter *adapter.TranscriptPart) {
	at, _ := time.Parse(time.RFC3339Nano, record.Text("timestamp"))
	first := len(chapter.Events)
	scribe.Note(record, at, chapter)
	if at.IsZero() {
		chapter.Events = chapter.Events[:first]
	}
	for i := first; i < len(chapter.Events); i++ {
		chapter.Events[i].At = at
	}
}
