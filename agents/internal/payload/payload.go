// Package payload reads the JSON that agents send. A field that is missing or
// of a type never seen before reads as empty, so the rest still counts.
package payload

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"skerry/core"
)

// LatestTime bounds a believable number of seconds since 1970.
const LatestTime = 1 << 35

// Fields is a JSON object. Unlike decoding into a struct it matches names
// exactly, so a "Command" cannot be shown in place of the "command" that runs.
type Fields map[string]any

// Parse reads one object.
func Parse(data []byte) (Fields, error) {
	text := bytes.TrimLeft(data, "\ufeff") // Cursor can send two
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var fields Fields
	err := decoder.Decode(&fields)
	return fields, err
}

// Text gives a string field.
func (f Fields) Text(name string) string {
	text, _ := f[name].(string)
	return text
}

// ID gives a field that may be a string or a number.
func (f Fields) ID(name string) string { return IDOf(f[name]) }

// IDOf gives a value that may be a string or a number.
func IDOf(value any) string {
	if number, ok := value.(json.Number); ok {
		return number.String()
	}
	text, _ := value.(string)
	return core.Clip(text, 256)
}

// Int gives a whole-number field.
func (f Fields) Int(name string) int64 {
	number, _ := f[name].(json.Number)
	n, _ := number.Int64()
	return n
}

// Number gives a number field.
func (f Fields) Number(name string) float64 {
	number, _ := f[name].(json.Number)
	n, err := number.Float64()
	if err != nil {
		return 0
	}
	return n
}

// IsNumber tells a zero from a field that is missing.
func (f Fields) IsNumber(name string) bool {
	_, is := f[name].(json.Number)
	return is
}

// Flag gives a boolean field.
func (f Fields) Flag(name string) bool {
	on, _ := f[name].(bool)
	return on
}

// Object gives an object field.
func (f Fields) Object(name string) Fields {
	object, _ := f[name].(map[string]any)
	return object
}

// Objects gives the objects in an array field.
func (f Fields) Objects(name string) []Fields {
	var objects []Fields
	for _, object := range elements[map[string]any](f[name]) {
		objects = append(objects, object)
	}
	return objects
}

// Texts gives the strings in an array field.
func (f Fields) Texts(name string) []string { return elements[string](f[name]) }

func elements[T any](array any) []T {
	items, _ := array.([]any)
	var found []T
	for _, item := range items {
		if element, ok := item.(T); ok {
			found = append(found, element)
		}
	}
	return found
}

// Without gives the fields other than the named ones. A named field stays if
// it is not a string, since whoever read it as one has not shown it.
func (f Fields) Without(names ...string) Fields {
	rest := maps.Clone(f)
	for _, name := range names {
		if _, isText := rest[name].(string); isText {
			delete(rest, name)
		}
	}
	return rest
}

// HasOtherThan reports whether a field other than the named ones is set to anything but false.
func (f Fields) HasOtherThan(names ...string) bool {
	for name, value := range f {
		if value != nil && value != false && !slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// Listing gives every field on a line of its own, as name and JSON value, in order of name.
func (f Fields) Listing() string {
	var listing strings.Builder
	encoder := json.NewEncoder(&listing)
	encoder.SetEscapeHTML(false)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if quoted, _ := json.Marshal(name); strings.ContainsAny(name, ": \n") {
			listing.Write(quoted)
		} else {
			listing.WriteString(name)
		}
		listing.WriteString(": ")
		_ = encoder.Encode(f[name]) // it was decoded from JSON
	}
	return strings.TrimSuffix(listing.String(), "\n")
}
