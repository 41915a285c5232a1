package storage

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"

	"skerry/platform/files"
)

// MaxFile is the size of the largest file whose content is kept.
const MaxFile = 10 << 20

// Kind says what is at a path.
type Kind uint8

// The values of Kind are stored, so they never change.
const (
	Absent Kind = iota
	Regular
	Link
	Huge    // the file is larger than MaxFile
	Unknown // the file could not be read, or was not covered
)

// A Version is one state of a file.
type Version struct {
	Kind Kind
	Mode fs.FileMode
	Size int64
	Hash [sha256.Size]byte
}

// HasContent reports whether the version's bytes are kept.
func (v Version) HasContent() bool { return v.Kind == Regular || v.Kind == Link }

// Read returns the version and the content of the file that has this stamp. A link's content is its target.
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
	}
	if err != nil {
		version.Kind = Unknown
	}
	version.Size = int64(len(content))
	version.Hash = sha256.Sum256(content)
	if !version.HasContent() {
		// Without content, the time of the last write tells one version from another.
		version.Size = stamp.Size
		version.Hash = sha256.Sum256(fmt.Append(nil, stamp.Modified))
	}
	return version, content
}

// pack encodes a Version or a Stamp for a column.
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
