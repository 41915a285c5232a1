package translations

import "syscall/js"

// lookUp returns the text for key, or "" if there is none. If the text has plural forms, count chooses one.
// The page fetches only the catalogue that it needs, and uses the browser's plural rules,
// because embedding every catalogue would make its first load too large.
func lookUp(key, count string) string {
	text := js.Global().Get("skerryTexts").Get(key)
	if text.Type() == js.TypeObject {
		language := js.Global().Get("document").Get("documentElement").Get("lang")
		rules := js.Global().Get("Intl").Get("PluralRules").New(language)
		form := rules.Call("select", count)
		text = text.Get(form.String())
	}
	if text.Type() != js.TypeString {
		return ""
	}
	return text.String()
}
