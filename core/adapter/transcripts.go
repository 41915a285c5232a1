package adapter

import (
	"encoding/json"
	"time"

	"skerry/core"
)

// A TranscriptReader is an [Agent] that writes its conversations down.
type TranscriptReader interface {
	// Transcripts lists every conversation's file on host.
	Transcripts(host Host) []string
	// Companions lists the other files of the conversation in a transcript.
	Companions(transcript string) []string
	// ReadOn gives the next part of a file.
	ReadOn(path string, from Bookmark) (TranscriptPart, error)
	// Skim gives a whole file as one chapter, far sooner, with the same facts and usage. Its only events are
	// the first and the last prompt, and two that give the earliest and the latest time. Its bookmark has no memory.
	Skim(path string) (TranscriptPart, error)
}

// A Bookmark says how far a transcript has been read. The zero Bookmark is its start.
type Bookmark struct {
	Offset int64           `json:"offset"`
	Memory json.RawMessage `json:"memory,omitempty"` // the adapter's own
	// Until is an offset that the next chapter is to end at or before, if it lies ahead.
	Until int64 `json:"-"`
}

// A TranscriptPart is a part of a transcript that is small enough to store at once.
type TranscriptPart struct {
	Facts  core.Facts // Native is empty for a file that is no conversation
	Events []core.Event
	// Usage is that of the file so far.
	Usage core.Usage
	// Responses are what this chapter has added to that, where a fork could repeat them unmarked.
	Responses []Response
	Limits    []core.Limit
	Next      Bookmark
	More      bool
}

// A Response is tokens that one answer of the model has used. Its ID is the same in every transcript that has it.
type Response struct {
	ID            string
	At            time.Time
	Input, Output int64
}

// An OwnFolderLister is an [Agent] that writes files for its own use, such as plans. They are not a session's changes.
type OwnFolderLister interface {
	// OwnFolders gives the folders that hold a session's.
	OwnFolders(host Host, session core.Facts) []string
}
