package translations

import (
	"slices"
	"strings"
	"sync/atomic"
)

// A Language has a catalogue.
type Language struct{ Code, Name string }

// Languages lists them, each under its own name.
var Languages = []Language{
	{
		"en",
		"English",
	},
	{"de", "Deutsch"},
	{"es", "Español"},
	{"fr", "Français"},
	{"pt", "Português"},
	{"ru", "Русский"},
	{"ja", "日本語"},
	{"zh", "简体中文"},
}

// System is the setting that follows the system.
const System = "system"

var system, chosen atomic.Value

// Match gives the first of some locales, such as "pt_BR.UTF-8", that has a catalogue, or else English.
func Match(locales ...string) string {
	for _, locale := range locales {
		code := strings.ToLower(locale[:strings.IndexAny(locale+"-", "-_.@")])
		if slices.ContainsFunc(Languages, func(l Language) bool { return l.Code == code }) {
			return code
		}
	}
	return "en"
}

// Prefer says which locales the system asks for.
func Prefer(locales ...string) { system.Store(Match(locales...)) }

// Use takes the setting: a language's code, or [System].
func Use(setting string) { chosen.Store(setting) }

// Current gives the code of the language in use.
func Current() string {
	setting, _ := chosen.Load().(string)
	preferred, _ := system.Load().(string)
	return Match(setting, preferred)
}
