package present_test

import (
	"testing"

	"skerry/ui/present"
)

func TestWhatCannotBeSeenIsSpelledOut(t *testing.T) {
	for text, want := range map[string][2]string{
		"ls -l é 日本":            {"ls -l é 日本", "ls -l é 日本"},
		"a\nb\tc\r":             {"a\nb\tc‹U+000D›", "a b c "},
		"\x1b[2J\x7f\u009b":     {"‹U+001B›[2J‹U+007F›‹U+009B›", "‹U+001B›[2J‹U+007F›‹U+009B›"},
		"a\u202eb\u200b":        {"a‹U+202E›b‹U+200B›", "a‹U+202E›b‹U+200B›"},
		"rm\u00a0x":             {"rm‹U+00A0›x", "rm x"},
		"\u3164\U000e0041":      {"‹U+3164›‹U+E0041›", "‹U+3164›‹U+E0041›"},
		"👩\u200d💻 \u2764\ufe0f": {"👩‹U+200D›💻 ❤‹U+FE0F›", "👩\u200d💻 \u2764\ufe0f"},
		"a\xffb":                {"a\ufffdb", "a\ufffdb"},
	} {
		if got := [2]string{present.ExactText(text), present.SafeLine(text)}; got != want {
			t.Errorf("%+q gave %+q", text, got)
		}
	}
}
