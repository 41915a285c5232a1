package checkpoint

import (
	"iter"
	"sync"
	"time"

	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// filesForReader is how many of a batch's files one goroutine reads. A disk serves several reads at once much faster
// than one after another.
const filesForReader = batchFiles / 8

// readInBatches yields the files of the sightings, in order. It reads the next batch while the caller stores the last.
func (p *project) readInBatches(sightings []sighting) iter.Seq[[]storage.File] {
	return func(yield func([]storage.File) bool) {
		batch := p.readBatch(sightings)
		for rest := sightings[len(batch):]; len(rest) > 0; rest = rest[len(batch):] {
			next := make(chan []storage.File)
			go func() { next <- p.readBatch(rest) }()
			goOn := yield(batch)
			batch = <-next
			if !goOn {
				return
			}
		}
		yield(batch)
	}
}

// readBatch reads as many of the first files as make a batch.
func (p *project) readBatch(sightings []sighting) []storage.File {
	count := 0
	var size int64
	for count < min(batchFiles, len(sightings)) && size < batchBytes {
		size += min(sightings[count].stamp.Size, storage.MaxFile)
		count++
	}
	batch := make([]storage.File, count)
	readFrom := func(first int) {
		for i := first; i < min(first+filesForReader, count); i++ {
			batch[i] = p.read(sightings[i])
		}
	}
	var readers sync.WaitGroup
	for first := filesForReader; first < count; first += filesForReader {
		readers.Go(func() { readFrom(first) })
	}
	readFrom(0)
	readers.Wait()
	return batch
}

// read reads one file. It leaves out content that is already stored, and a stamp so fresh that a further change
// might not alter it.
func (p *project) read(s sighting) storage.File {
	now := storage.File{Path: s.Path, Stamp: s.stamp}
	if !s.stamp.Settled(time.Now()) {
		now.Stamp = files.Stamp{}
	}
	now.Version, now.Content = storage.Read(p.fullPath(s.Path), s.stamp)
	if now.Version == s.Version {
		now.Content = nil
	}
	return now
}
