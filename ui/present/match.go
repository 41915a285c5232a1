package present

import (
	"strings"
	"unicode"
)

// Match says how well a text fits what the user has typed to find it. Every typed word has to fit, in any order.
// It gives 0 for a text that does not fit, and more for a better fit.
func Match(typed, text string) int {
	text = strings.ToLower(text)
	total := 1
	for word := range strings.FieldsSeq(strings.ToLower(typed)) {
		score := matchWord(word, text)
		if score == 0 {
			return 0
		}
		total += score
	}
	return total
}

func matchWord(word, text string) int {
	if strings.HasPrefix(text, word) {
		return 8
	}
	var initials strings.Builder
	for part := range strings.FieldsFuncSeq(text, isSeparator) {
		if strings.HasPrefix(part, word) {
			return 6
		}
		initials.WriteRune([]rune(part)[0])
	}
	switch {
	case strings.Contains(text, word):
		return 3
	case strings.HasPrefix(initials.String(), word):
		return 2
	}
	return 0
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
