package settingsfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
)

// A Shape checks the value of the setting called key against what an agent demands. It returns the key of the part that
// does not fit, or "" if the value fits.
type Shape func(key string, value any) (misfit string)

// Keys are the shapes of an object's members. Members that are not listed can be anything.
type Keys map[string]Shape

// With adds the same shape under each of the names, which are separated by white space.
func (k Keys) With(shape Shape, names string) Keys {
	for name := range strings.FieldsSeq(names) {
		k[name] = shape
	}
	return k
}

// Rejection says why an agent refuses settings that do not have these keys' shapes, or returns nil.
func (k Keys) Rejection(path string, settings payload.Fields, agent string) *core.Message {
	misfit := Object(k)("", map[string]any(settings))
	if misfit == "" {
		return nil
	}
	return core.NewMessage("file.rejected", "File", path, "Agent", agent, "Name", strings.TrimPrefix(misfit, "."))
}

// Where makes a shape from a function that reports whether a value fits.
func Where(fits func(value any) bool) Shape {
	return func(key string, value any) string {
		if fits(value) {
			return ""
		}
		return key
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// The shapes of JSON's own types.
var (
	Text   = Where(is[string])
	Flag   = Where(is[bool])
	Number = Where(is[json.Number])
	List   = Where(is[[]any])
)

// OneOf is the shape of a choice among words.
func OneOf(words ...string) Shape {
	return Where(func(value any) bool {
		word, isText := value.(string)
		return isText && slices.Contains(words, word)
	})
}

// OrNull also accepts null.
func OrNull(shape Shape) Shape {
	return func(key string, value any) string {
		if value == nil {
			return ""
		}
		return shape(key, value)
	}
}

// ListOf is the shape of a list whose items all have one shape.
func ListOf(item Shape) Shape {
	return func(key string, value any) string {
		items, isList := value.([]any)
		if !isList {
			return key
		}
		for i := range items {
			if misfit := item(fmt.Sprintf("%s[%d]", key, i), items[i]); misfit != "" {
				return misfit
			}
		}
		return ""
	}
}

// Object is the shape of an object with these keys, of which it must have those that are required.
func Object(keys Keys, required ...string) Shape {
	return func(key string, value any) string {
		members, isObject := value.(map[string]any)
		if !isObject {
			return key
		}
		for _, name := range required {
			if _, present := members[name]; !present {
				return key + "." + name
			}
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			shape := keys[name]
			if shape == nil {
				continue
			}
			if misfit := shape(key+"."+name, members[name]); misfit != "" {
				return misfit
			}
		}
		return ""
	}
}

// Handler is the shape of one hook. A hook needs a type, and a hook of the type "command" needs a command.
func Handler(keys Keys) Shape {
	return func(key string, value any) string {
		if members, _ := value.(map[string]any); members["type"] == "command" {
			return Object(keys, "command")(key, value)
		}
		return Object(keys, "type")(key, value)
	}
}
