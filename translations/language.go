package translations

import (
	"slices"
	"strings"
	"sync/atomic"
)

// A Language is a language that has a catalogue. Its Name is written in that language.
type Language struct{ Code, Name string }

// Languages lists every language, with English first.
var Languages = []Language{
	{"en", "English"},
	{"de", "Deutsch"},
	{"es", "Español"},
	{"fr", "Français"},
	{"pt", "Português"},
	{"ru", "Русский"},
	{"ja", "日本語"},
	{"zh", "简体中文"},
}

// System is the value of the language setting that means "follow the system's locale".
const System = "system"

var (
	system atomic.Value // the code of the language that the system asks for
	chosen atomic.Value // the user's setting
)

// Match returns the language code of the first locale that has a catalogue, or else "en".
// A locale looks like "pt_BR.UTF-8".
func Match(locales ...string) string {
	for _, locale := range locales {
		if end := strings.IndexAny(locale, "-_.@"); end >= 0 {
			locale = locale[:end]
		}
		code := strings.ToLower(locale)
		if slices.ContainsFunc(Languages, func(l Language) bool { return l.Code == code }) {
			return code
		}
	}
	return "en"
}

// Prefer records which locales the system asks for. They count unless [Use] has chosen a language.
func Prefer(locales ...string) { system.Store(Match(locales...)) }

// Use applies the user's setting, which is a language's code or [System].
func Use(setting string) { chosen.Store(setting) }

// Current returns the code of the language in use.
func Current() string {
	setting, _ := chosen.Load().(string)
	preferred, _ := system.Load().(string)
	return Match(setting, preferred)
}
