package present

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ExactText is for what a person is asked to approve: every character that would
// not show as itself is spelled out, except the ends of lines and tabs.
func ExactText(text string) string {
	return replace(text, func(r rune) (string, bool) {
		return spelled(r), r != '\n' && r != '\t' && unseen(r)
	})
}

// SafeLine is for titles and prose, on one line. Characters that only shape their
// neighbours, as in emoji and Persian, stay.
func SafeLine(text string) string {
	return replace(text, func(r rune) (string, bool) {
		if unicode.IsSpace(r) {
			return " ", r != ' '
		}
		return spelled(r), unseen(r) && !unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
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

func unseen(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	const blankBraille = 0x2800
	return !unicode.IsPrint(r) || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

func spelled(r rune) string { return fmt.Sprintf("‹U+%04X›", r) }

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
