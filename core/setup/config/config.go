// Package config reads, edits and watches config.toml, which holds the settings and the rules. People edit the file
// too, so an edit leaves the rest of it as it was written, and deny rules keep holding while it is broken.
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

// Load reads the file at path. For a missing or empty file it returns the defaults.
// For a broken file it returns the defaults too, along with an error that names the line.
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

// parse reads a file's content. It uses path only in error messages.
func parse(path string, data []byte) (Config, error) {
	table, err := tomlfile.Decode(path, data)
	if err != nil {
		return Config{}, err
	}
	return configIn(path, data, table)
}

// brokenAt returns the error for a mistake on the line of text that has offset in it.
func brokenAt(path string, text []byte, offset int, cause error) error {
	line := 1 + bytes.Count(text[:max(offset, 0)], []byte("\n"))
	return tomlfile.Broken(path, line, cause)
}

// configIn checks and returns the settings and rules of a file, given as written and as decoded.
func configIn(path string, data []byte, table map[string]any) (config Config, err error) {
	_, text := files.CutBOM(data)
	config.Settings = core.DefaultSettings()
	config.Rules, err = rulesIn(path, text, table[rulesKey])
	if err != nil {
		return config, err
	}
	config.Projects, err = projectsIn(path, text, table[projectsKey])
	if err != nil {
		return config, err
	}
	flat := map[string]any{}
	flatten(flat, "", table)
	delete(flat, rulesKey)
	delete(flat, projectsKey)
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		key, err := keyNamed(name)
		if err == nil {
			err = key.set(&config.Settings, flat[name])
		}
		if err != nil {
			return config, brokenAt(path, text, locate(text, name).start, err)
		}
	}
	return config, nil
}

// flatten copies the values of nested tables into flat, under dotted names such as programs.codex.
func flatten(flat map[string]any, prefix string, table map[string]any) {
	for name, value := range table {
		if inner, ok := value.(map[string]any); ok {
			flatten(flat, prefix+name+".", inner)
		} else {
			flat[prefix+name] = value
		}
	}
}
