package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skerry/core"
	"skerry/core/setup/tomlfile"
	"skerry/platform/files"
)

const (
	lastGoodName   = "last-good-rules.toml"
	lastGoodHeader = "# Skerry's copy of the rules, for when config.toml is broken. Edit config.toml, not this file.\n"
)

// RulesInForce returns the rules to go by, and what is wrong with the file at path, if anything.
// The rules count even with an error. It needs no database and no running Skerry.
//
// While the file is broken, a deny rule holds if it was among the last good rules or can be made out
// in the file. An allow rule holds only if the file still has it.
func RulesInForce(path string) ([]core.Rule, error) {
	data, err := files.Read(path, tomlfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) && !files.Exists(path) { // A link to nowhere is not a deleted file.
		_ = os.Remove(lastGoodPath(path))
		return nil, nil
	}
	if err != nil {
		return denyRules(lastGood(path)), core.NewMessage("file.unreadable", "File", path, "Cause", err)
	}
	loaded, err := parse(path, data)
	if err != nil {
		return salvage(data, lastGood(path)), err
	}
	if err := keepLastGood(path, loaded.Rules); err != nil {
		// On a full disk an editor cuts the file short, and what is left may well be valid.
		inForce := withRules(loaded.Rules, denyRules(lastGood(path))...)
		if len(inForce) > len(loaded.Rules) {
			return inForce, core.NewMessage("config.cutShort", "File", path, "Cause", err)
		}
	}
	return loaded.Rules, nil
}

func lastGoodPath(path string) string { return filepath.Join(filepath.Dir(path), lastGoodName) }

// lastGood returns the rules in the copy that is kept beside the file at path, or none if there is no usable copy.
func lastGood(path string) []core.Rule {
	copied, _ := Load(lastGoodPath(path))
	return copied.Rules
}

// keepLastGood brings the copy of the rules up to date.
func keepLastGood(path string, list []core.Rule) error {
	text := bytes.NewBufferString(lastGoodHeader)
	for _, rule := range list {
		text.WriteString("\n" + tableOf(rule))
	}
	kept, err := files.Read(lastGoodPath(path), tomlfile.MaxSize)
	needsNoCopy := len(list) == 0 && errors.Is(err, fs.ErrNotExist)
	if needsNoCopy || bytes.Equal(kept, text.Bytes()) {
		return nil
	}
	return files.Put(lastGoodPath(path), text.Bytes(), 0o600)
}

func denyRules(list []core.Rule) []core.Rule {
	return slices.DeleteFunc(slices.Clone(list), func(rule core.Rule) bool { return rule.Effect != core.Denied })
}

// withRules appends to list the rules in more that it lacks.
func withRules(list []core.Rule, more ...core.Rule) []core.Rule {
	has := map[core.Rule]bool{}
	for _, rule := range list {
		has[rule] = true
	}
	for _, rule := range more {
		if !has[rule] {
			has[rule] = true
			list = append(list, rule)
		}
	}
	return list
}
