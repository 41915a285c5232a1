// Package config reads and edits config.toml, a file that people edit too.
package config

import (
	"bytes"
	"maps"
	"slices"

	"skerry/core"
	"skerry/core/setup/tomlfile"
	"skerry/platform/files"
)

// Config is the content of the file.
type Config struct {
	core.Settings
	Rules []core.Rule
}

// Load reads the file at path. A missing or empty one gives the defaults, and
// so does a broken one, along with an error that names the line.
func Load(path string) (Config, error) {
	data, table, err := tomlfile.Read(path)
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
	table, err := tomlfile.Decode(path, data)
	if err != nil {
		return Config{}, err
	}
	return configIn(path, data, table)
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")) }

func configIn(path string, data []byte, table map[string]any) (config Config, err error) {
	_, text := files.CutMark(data)
	config.Settings = core.DefaultSettings()
	config.Rules, err = rulesIn(path, text, table[rulesKey])
	if err != nil {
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
			return config, tomlfile.Broken(path, lineAt(text, locate(text, name).start), err)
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
