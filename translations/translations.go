// Package translations holds every text that Skerry shows, one JSON file per language.
package translations

import (
	"cmp"
	"fmt"
	"strings"
)

// T returns the text for key. The pairs alternate between a placeholder's name and its value.
func T(key string, pairs ...any) string {
	return Fill(key, Values(pairs...))
}

// Values turns alternating names and values into the map that [Fill] takes.
func Values(pairs ...any) map[string]string {
	if len(pairs) == 0 {
		return nil
	}
	values := make(map[string]string, len(pairs)/2)
	for i := 1; i < len(pairs); i += 2 {
		values[fmt.Sprint(pairs[i-1])] = fmt.Sprint(pairs[i])
	}
	return values
}

// Fill returns the text for key with its placeholders filled in. A value named Count chooses the plural form.
// An unknown key, which may come from a newer Skerry, is returned as it is.
func Fill(key string, values map[string]string) string {
	text := cmp.Or(lookUp(key, values["Count"]), key)
	var filled strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{{.")
		filled.WriteString(before)
		if !found {
			return filled.String()
		}
		name, after, _ := strings.Cut(rest, "}}")
		filled.WriteString(values[name])
		text = after
	}
}
