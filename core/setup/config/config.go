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

// Config is the content of the file.
type Config struct {
	core.Settings
	Rules []core.Rule
}

// Load reads the file at path. A missing or empty one gives the defaults, and
// so does a broken one, along with an error that names the line.
func Load(path string) (Config, error) {
	data, table, err := ReadTOML(path)
	var config Config
	if err == nil {
		config, err = configIn(path, data, table)
	}
	if err != nil {
		return Config{Settings: core.DefaultSettings()}, err
	}
	return config, nil
}

// parse reads a file's content; path is for messages.
func parse(path string, data []byte) (Config, error) {
	table, err := DecodeTOML(path, data)
	if err != nil {
		return Config{}, err
	}
	return configIn(path, data, table)
}

// ReadTOML gives a TOML file as written and as decoded. A missing file is an empty one.
func ReadTOML(path string) (data []byte, table map[string]any, err error) {
	data, err = files.Read(path, maxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, core.NewMessage("file.unreadable", "File", path, "Cause", err)
	}
	table, err = DecodeTOML(path, data)
	return data, table, err
}

// DecodeTOML decodes a file's content; path is for messages.
func DecodeTOML(path string, data []byte) (table map[string]any, err error) {
	_, text := files.CutMark(data)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, broken(path, 1, core.NewMessage("file.notUTF8"))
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
	return core.NewMessage("file.broken", "File", path, "Line", line, "Cause", cause)
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")) }

func configIn(path string, data []byte, table map[string]any) (config Config, err error) {
	_, text := files.CutMark(data)
	config.Settings = core.DefaultSettings()
	if config.Rules, err = rulesIn(path, text, table[rulesKey]); err != nil {
		return config, err
	}
	flat := map[string]any{}
	flatten(flat, "", table)
	delete(flat, rulesKey)
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		key, err := keyNamed(name)
		if err == nil {
			err = key.set(&config.Settings, flat[name])
		}
		if err != nil {
			return config, broken(path, lineAt(text, locate(text, name).start), err)
		}
	}
	return config, nil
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
