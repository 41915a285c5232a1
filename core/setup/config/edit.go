package config

import (
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"skerry/core"
	"skerry/core/setup/tomlfile"
	"skerry/platform/files"
)

// Set changes one setting and leaves the rest of the file as it was written.
// It never writes over a broken file.
func Set(path, name, value string) error {
	k, err := keyNamed(name)
	if err != nil {
		return err
	}
	literal, err := literalFor(k, value)
	if err != nil {
		return err
	}
	return rewrite(path, name, func(text []byte, _ Config) ([]byte, error) { return assign(text, name, literal), nil })
}

// rewrite replaces the file with what change makes of its text, unless it is broken before or after.
func rewrite(path, name string, change func(text []byte, now Config) ([]byte, error)) error {
	// The app and the command line may both be at it.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	data, table, err := tomlfile.Read(path)
	if err != nil {
		return err
	}
	now, err := configIn(path, data, table)
	if err != nil {
		return err
	}
	mark, text := files.CutMark(data)
	text, err = change(text, now)
	if err != nil {
		return err
	}
	if _, err := tomlfile.Decode(path, text); err != nil {
		return core.NewMessage("config.byHand", "Key", name, "File", path)
	}
	if err := files.Replace(path, slices.Concat(mark, text), 0o600); err != nil {
		return err
	}
	_, _ = RulesInForce(path) // This keeps the copy of the last good rules up to date.
	return nil
}

// literalFor checks a value as typed, and gives it as TOML.
func literalFor(k key, typed string) (string, error) {
	literal := typed
	if k.isText {
		literal = tomlfile.Quote(typed)
	}
	var decoded map[string]any
	if strings.ContainsAny(literal, "\r\n#") && !k.isText || toml.Unmarshal([]byte("v = "+literal), &decoded) != nil {
		decoded = nil
	}
	return literal, k.set(&core.Settings{}, decoded["v"])
}

func assign(text []byte, name, literal string) []byte {
	at := locate(text, name)
	assignment := at.key + " = " + literal
	if at.end > at.start {
		return slices.Concat(text[:at.start], []byte(assignment), text[at.end:])
	}
	eol := files.LineEnding(text)
	if at.start > 0 && text[at.start-1] != '\n' {
		assignment = eol + assignment
	}
	return slices.Concat(text[:at.start], []byte(assignment+eol), text[at.start:])
}

// A place is where a setting's assignment stands, or where a new one belongs.
type place struct {
	start, end int
	key        string // as it is written there
}

func locate(text []byte, name string) place {
	var parser unstable.Parser
	parser.Reset(text)
	found := place{start: len(text), end: len(text), key: name}
	table := ""
	for placed := false; parser.NextExpression(); {
		node := parser.Expression()
		key, keyEnd := tomlfile.DottedKey(node)
		switch {
		case node.Kind != unstable.KeyValue:
			table = key + "."
			if rest, inside := strings.CutPrefix(name, table); inside {
				found = emptyPlace(tomlfile.LineAfter(text, keyEnd), rest)
				placed = true
			} else if !placed {
				found = emptyPlace(0, name)
				placed = true // plain keys come before any table
			}
		case table+key == name:
			return place{start: int(node.Raw.Offset), end: int(node.Raw.Offset + node.Raw.Length), key: key}
		case table == "":
			found = emptyPlace(tomlfile.LineAfter(text, int(node.Raw.Offset+node.Raw.Length)), name)
			placed = true
		}
	}
	return found
}

func emptyPlace(at int, key string) place { return place{start: at, end: at, key: key} }
