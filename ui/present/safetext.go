package present

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ExactText is for what a person is asked to approve. It spells out every character that would not show as itself,
// except line breaks and tabs.
func ExactText(text string) string {
	return replace(text, func(r rune) (string, bool) {
		return spelled(r), r != '\n' && r != '\t' && isHidden(r)
	})
}

// SafeLine is for titles and prose. It puts text on one line, and spells out hidden characters. It keeps those that
// only shape their neighbours, as in emoji and Persian.
func SafeLine(text string) string {
	return replace(text, func(r rune) (string, bool) {
		if unicode.IsSpace(r) {
			return " ", r != ' '
		}
		shapesNeighbours := unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
		return spelled(r), isHidden(r) && !shapesNeighbours
	})
}

// SafeText is [SafeLine] for each line of text.
func SafeText(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = SafeLine(lines[i])
	}
	return strings.Join(lines, "\n")
}

func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	const blankBraille = 0x2800
	return !unicode.IsPrint(r) || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

func spelled(r rune) string { return fmt.Sprintf("‹U+%04X›", r) }

// replace asks with about each character that is not printable ASCII, and replaces those for which it gives true.
func replace(text string, with func(rune) (string, bool)) string {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	var shown strings.Builder
	copied := 0
	for i, r := range text {
		if r >= ' ' && r < 0x7f {
			continue
		}
		if replacement, ok := with(r); ok {
			shown.WriteString(text[copied:i] + replacement)
			copied = i + utf8.RuneLen(r)
		}
	}
	if copied == 0 {
		return text
	}
	return shown.String() + text[copied:]
}
