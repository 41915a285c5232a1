package storage

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"

	"skerry/platform/files"
)

// MaxFile is the largest file whose content is kept.
const MaxFile = 10 << 20

// Kind says what is at a path.
type Kind uint8

// The kinds. They are stored, so their values never change.
const (
	Absent Kind = iota
	Regular
	Link
	Huge
	Unknown // it could not be read, or was not covered
)

// A Version is one state of a file.
type Version struct {
	Kind Kind
	Mode fs.FileMode
	Size int64
	Hash [sha256.Size]byte
}

// HasContent reports whether its bytes are kept.
func (v Version) HasContent() bool { return v.Kind == Regular || v.Kind == Link }

// Read gives the file that has this stamp: its raw bytes, or a link's target.
func Read(path string, stamp files.Stamp) (Version, []byte) {
	version := Version{Kind: Regular, Mode: stamp.Permissions()}
	var content []byte
	var err error
	switch {
	case stamp.IsLink():
		var target string
		target, err = os.Readlink(path)
		version = Version{Kind: Link}
		content = []byte(target)
	case !stamp.IsRegular():
		return Version{}, nil
	case stamp.Size > MaxFile:
		version.Kind = Huge
	default:
		content, err = files.Read(path, MaxFile)
	}
	if os.IsNotExist(err) {
		return Version{}, nil
	} else if err != nil {
		version.Kind = Unknown
	}
	version.Size = int64(len(content))
	version.Hash = sha256.Sum256(content)
	if !version.HasContent() {
		version.Size = stamp.Size
		version.Hash = sha256.Sum256(fmt.Append(nil, stamp.Modified))
	}
	return version, content
}

func pack(value any) []byte {
	data, _ := binary.Append(nil, binary.BigEndian, value) // only values of a fixed size are passed
	return data
}

// packed scans a column that pack made.
type packed struct{ into any }

func (p packed) Scan(column any) error {
	data, _ := column.([]byte)
	_, err := binary.Decode(data, binary.BigEndian, p.into)
	return err
}
