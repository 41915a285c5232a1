// Package config reads and edits config.toml, a file that people edit too.
package config

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skerry/core"
	"skerry/platform/files"
)

const maxFile = 4 << 20

// Load reads the settings at path. A missing or empty file gives the defaults,
// and so does a broken one, along with an error that names the line.
func Load(path string) (core.Settings, error) {
	data, table, err := ReadTOML(path)
	if err != nil {
		return core.DefaultSettings(), err
	}
	return settingsIn(path, data, table)
}

// ReadTOML gives a TOML file as written and as decoded. A missing file is an empty one.
func ReadTOML(path string) (data []byte, table map[string]any, err error) {
	data, err = files.Read(path, maxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, core.Say("file.unreadable", "File", path, "Cause", err)
	}
	table, err = decode(path, data)
	return data, table, err
}

func decode(path string, data []byte) (table map[string]any, err error) {
	_, text := files.CutMark(data)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, broken(path, 1, core.Say("file.notUTF8"))
	}
	if err := toml.Unmarshal(text, &table); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return nil, broken(path, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return table, nil
}

func broken(path string, line int, cause any) error {
	return core.Say("file.broken", "File", path, "Line", line, "Cause", cause)
}

func settingsIn(path string, data []byte, table map[string]any) (core.Settings, error) {
	settings := core.DefaultSettings()
	flat := map[string]any{}
	flatten(flat, "", table)
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		key, err := keyNamed(name)
		if err == nil {
			err = key.set(&settings, flat[name])
		}
		if err != nil {
			_, text := files.CutMark(data)
			return core.DefaultSettings(), broken(path, 1+bytes.Count(text[:locate(text, name).start], []byte("\n")), err)
		}
	}
	return settings, nil
}

func flatten(flat map[string]any, prefix string, table map[string]any) {
	for name, value := range table {
		if inner, ok := value.(map[string]any); ok {
			flatten(flat, prefix+name+".", inner)
		} else {
			flat[prefix+name] = value
		}
	}
}
