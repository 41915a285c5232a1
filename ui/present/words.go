package present

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"skerry/core"
)

// Words finds the words of a search in other texts, whatever their case. The zero Words finds nothing.
type Words struct{ pattern *regexp.Regexp }

// NewWords takes what the user has typed.
func NewWords(typed string) Words {
	words := strings.Fields(strings.ToValidUTF8(typed, ""))
	if len(words) == 0 {
		return Words{}
	}
	// The longest goes first, so that a word which begins with another is found whole.
	slices.SortFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	pattern, _ := regexp.Compile("(?i)" + strings.Join(words, "|")) // one that is too large finds nothing
	return Words{pattern}
}

// In gives the places of the words in a text.
func (w Words) In(text string) (places []core.Span) {
	if w.pattern == nil {
		return nil
	}
	for _, match := range w.pattern.FindAllStringIndex(text, -1) {
		places = append(places, core.Span{From: match[0], To: match[1]})
	}
	return places
}

// Copyable gives a text for the clipboard. It keeps line breaks and tabs, and spells out what a screen spells out, so
// that nothing is pasted which the user could not see.
func Copyable(text string) string {
	parts := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\t")
	for i := range parts {
		parts[i] = SafeText(parts[i])
	}
	return strings.TrimRight(strings.Join(parts, "\t"), "\n")
}
