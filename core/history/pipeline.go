package history

import (
	"context"
	"log/slog"
	"runtime"
)

const (
	// More than mostReaders would only wait for the store.
	mostReaders = 4
	// A transaction ends after this many rows or bytes of transcripts, since hooks' events need the connection too.
	batchRows  = 3500
	batchBytes = 4 << 20
)

// A job reads one conversation, and sends its chapters in order. The chapters of one call of send are stored together.
type job func(ctx context.Context, from source, send func(...*chapter))

// importAll does a job for several conversations at a time, and stores the chapters in the order of the sources.
// After each transaction it calls saved with the number of conversations that are done.
func (h *History) importAll(ctx context.Context, sources []source, ahead int, read job, saved func(done int)) {
	queue := make(chan chan []*chapter, ahead)
	batches := make(chan batch)
	go startReaders(ctx, sources, read, queue)
	go gather(queue, batches)
	for next := range batches {
		if !h.mayImport(ctx) {
			continue // the readers are stopping, and this waits for them
		}
		if err := h.save(next.chapters...); err != nil {
			slog.Warn("cannot store imported conversations", "error", err)
			h.readSingly(ctx, next.chapters)
		}
		saved(next.done)
	}
}

// readSingly reads the files of a failed batch one at a time. Otherwise a chapter that the store refuses would hold
// back the rest of its batch at every import.
func (h *History) readSingly(ctx context.Context, chapters []*chapter) {
	for _, c := range chapters {
		if !c.part.Skim { // the second pass works without a skim
			_ = h.readToEnd(ctx, c.from) // readToEnd logs its own errors
		}
	}
}

// gather fills the next batch while the last is being stored.
func gather(queue <-chan chan []*chapter, batches chan<- batch) {
	defer close(batches)
	var next batch
	for conversation := range queue {
		for chapters := range conversation {
			next.add(chapters)
			if next.full() {
				batches <- next
				next = batch{done: next.done}
			}
		}
		next.done++
	}
	batches <- next
}

// startReaders starts a reader for each conversation. Each reader gets a channel in the queue, and closes it when done.
func startReaders(ctx context.Context, sources []source, read job, queue chan<- chan []*chapter) {
	defer close(queue)
	running := make(chan struct{}, min(runtime.GOMAXPROCS(0), mostReaders))
	for _, from := range sources {
		if ctx.Err() != nil {
			return
		}
		conversation := make(chan []*chapter, 1)
		queue <- conversation
		running <- struct{}{}
		go func() {
			read(ctx, from, func(chapters ...*chapter) { conversation <- chapters })
			close(conversation)
			<-running
		}()
	}
}

// A batch is the chapters that are stored in one transaction.
type batch struct {
	chapters []*chapter
	rows     int
	bytes    int64
	done     int // the conversations that are complete, counting those of earlier batches
}

func (b *batch) add(chapters []*chapter) {
	for _, c := range chapters {
		b.chapters = append(b.chapters, c)
		b.rows += c.part.Rows()
		b.bytes += c.part.Reading.Bookmark.Offset - c.part.Before.Bookmark.Offset
	}
}

func (b *batch) full() bool { return b.rows >= batchRows || b.bytes >= batchBytes }
