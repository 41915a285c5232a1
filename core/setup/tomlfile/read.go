// Package tomlfile reads TOML files that people edit too, and changes parts of them without touching the rest.
package tomlfile

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skerry/core"
	"skerry/platform/files"
)

// MaxSize is the size of the largest file that is read, in bytes.
const MaxSize = 4 << 20

// Read returns a TOML file as written and as decoded. A missing file counts as empty.
func Read(path string) (data []byte, table map[string]any, err error) {
	data, err = files.Read(path, MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, core.NewMessage("file.unreadable", "File", path, "Cause", err)
	}
	table, err = Decode(path, data)
	return data, table, err
}

// Decode decodes a file's content. It uses path only in error messages.
func Decode(path string, data []byte) (table map[string]any, err error) {
	_, text := files.CutBOM(data)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, Broken(path, 1, core.NewMessage("file.notUTF8"))
	}
	if err := toml.Unmarshal(text, &table); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return nil, Broken(path, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return table, nil
}

// Broken returns the error for a mistake on one line of a file.
func Broken(path string, line int, cause any) error {
	return core.NewMessage("file.broken", "File", path, "Line", line, "Cause", cause)
}
