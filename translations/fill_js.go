package translations

import "syscall/js"

// known has the texts that were looked up before, by key and count, since each call into JavaScript is slow.
// WebAssembly runs one goroutine at a time, so it needs no lock.
var known = map[[2]string]string{}

// lookUp returns the text for key, or "" if there is none. If the text has plural forms, count chooses one.
// The page fetches only the catalogue that it needs, and uses the browser's plural rules,
// because embedding every catalogue would make its first load too large.
func lookUp(key, count string) string {
	text, found := known[[2]string{key, count}]
	if !found {
		text = js.Global().Call("skerryText", key, count).String()
		known[[2]string{key, count}] = text
	}
	return text
}
