package translations

import "syscall/js"

// A page fetches its own catalogue and has the browser's plural rules. All catalogues would not fit its first load.

func lookUp(key, count string) string {
	text := js.Global().Get("skerryTexts").Get(key)
	if text.Type() == js.TypeObject {
		form := js.Global().
			Get("Intl").
			Get("PluralRules").
			New(js.Global().Get("document").Get("documentElement").Get("lang")).
			Call("select", count)
		text = text.Get(form.String())
	}
	if text.Type() != js.TypeString {
		return ""
	}
	return text.String()
}
