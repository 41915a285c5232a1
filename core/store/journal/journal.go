// Package journal keeps numbered records in files until they are stored elsewhere.
// A record that has been appended outlasts a kill of the process, but not a loss of power.
//
// Two files take turns, so that one can be emptied while the other is written. A record is
// its checksum and its length, each in 4 bytes, its number in 8, and then its data.
package journal

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// MaxSize is the most that each of the two files holds.
const MaxSize = 32 << 20

const (
	headerSize    = 16
	maxKeptBuffer = 64 << 10
)

// ErrFull means that there is no room for a record until earlier records have been released.
var ErrFull = errors.New("the journal is full")

// A Record is what one call of [Journal.Append] wrote.
type Record struct {
	Number uint64
	Data   []byte
}

// A Journal is open for appending. Its methods may be called from any goroutine.
type Journal struct {
	seed uint32

	mu             sync.Mutex
	current, other *file
	last           uint64
	buffer         bytes.Buffer
}

// A file is one of a journal's two files. Each has its own lock, so that emptying one does not hold up the other.
type file struct {
	mu     sync.Mutex
	path   string
	handle *os.File // nil until it is needed
	size   int64
	last   uint64
}

// Read returns the records in the files whose numbers are greater than after, in order. It leaves out a torn end,
// and all that was written for another owner.
func Read(paths [2]string, owner string, after uint64) ([]Record, error) {
	var records []Record
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		records = append(records, parse(content, seedOf(owner))...)
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return r.Number <= after })
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(a.Number, b.Number) })
	return records, nil
}

// seedOf returns the start value of an owner's checksums, so that another owner's records count as damaged.
func seedOf(owner string) uint32 { return crc32.ChecksumIEEE([]byte(owner)) }

func parse(content []byte, seed uint32) (records []Record) {
	for len(content) >= headerSize {
		end := headerSize + int64(binary.LittleEndian.Uint32(content[4:]))
		if end > int64(len(content)) {
			break
		}
		checksum := binary.LittleEndian.Uint32(content)
		if crc32.Update(seed, crc32.IEEETable, content[4:end]) != checksum {
			break
		}
		number := binary.LittleEndian.Uint64(content[8:])
		records = append(records, Record{Number: number, Data: content[headerSize:end]})
		content = content[end:]
	}
	return records
}

// Remove deletes the files.
func Remove(paths [2]string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// New begins a journal whose first record gets the number after+1. It writes over what the files hold.
func New(paths [2]string, owner string, after uint64) *Journal {
	return &Journal{
		seed:    seedOf(owner),
		current: &file{path: paths[0]},
		other:   &file{path: paths[1]},
		last:    after,
	}
}

// Append adds a record of what encode writes. After a failure the journal is as it was before.
func (j *Journal) Append(encode func(io.Writer) error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.buffer.Cap() > maxKeptBuffer {
		j.buffer = bytes.Buffer{}
	}
	j.buffer.Reset()
	j.buffer.Write(make([]byte, headerSize))
	if err := encode(&j.buffer); err != nil {
		return err
	}
	record := j.buffer.Bytes()
	binary.LittleEndian.PutUint32(record[4:], uint32(len(record)-headerSize))
	binary.LittleEndian.PutUint64(record[8:], j.last+1)
	binary.LittleEndian.PutUint32(record, crc32.Update(j.seed, crc32.IEEETable, record[4:]))
	if err := j.current.append(record, j.last+1); err != nil {
		return err
	}
	j.last++
	return nil
}

func (f *file) append(record []byte, number uint64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.size+int64(len(record)) > MaxSize {
		return ErrFull
	}
	if f.handle == nil {
		handle, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		f.handle = handle
	}
	if _, err := f.handle.WriteAt(record, f.size); err != nil {
		return errors.Join(err, f.handle.Truncate(f.size))
	}
	f.size += int64(len(record))
	f.last = number
	return nil
}

// Seal returns the number of the latest record. Later records go to the other file, if that file is empty.
func (j *Journal) Seal() uint64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.other.empty() {
		j.current, j.other = j.other, j.current
	}
	return j.last
}

func (f *file) empty() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.size == 0
}

// Release empties each file that has no record with a number greater than through.
func (j *Journal) Release(through uint64) error {
	current, other := j.files()
	return errors.Join(other.release(through), current.release(through))
}

func (j *Journal) files() (current, other *file) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.current, j.other
}

func (f *file) release(through uint64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.size == 0 || f.last > through {
		return nil
	}
	if err := f.handle.Truncate(0); err != nil {
		return err
	}
	f.size = 0
	return nil
}

// Close closes the files. The records that have not been released stay in them, for [Read].
func (j *Journal) Close() error {
	current, other := j.files()
	return errors.Join(current.close(), other.close())
}

func (f *file) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.handle == nil {
		return nil
	}
	return f.handle.Close()
}
